"""The ROC page."""

from clinicalc.gui.pages.roc.page import RocPage

PAGE = RocPage
