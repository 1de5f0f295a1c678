"""ROC curves: their areas, cut-offs and resampling."""
