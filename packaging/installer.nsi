; The Windows installer: for one user, with no administrator rights. windows.py passes the values in capitals.
Target ${TARGET}
SetCompressor /SOLID lzma
SetCompressorDictSize 32 ; wide enough to see that the two executables are nearly the same
RequestExecutionLevel user
ManifestDPIAware true

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\clinicalc"
!define EXTENSION "Software\Classes\.clinicalc"
!define FILE_TYPE "Software\Classes\clinicalc.study"
!define PROGRAM "$INSTDIR\clinicalc.exe"

Name clinicalc
OutFile "${OUTPUT}"
BrandingText "clinicalc ${VERSION}"
InstallDir "$LOCALAPPDATA\Programs\clinicalc"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation
AllowSkipFiles off

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName clinicalc
VIAddVersionKey ProductVersion "${VERSION}"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey FileDescription "clinicalc installer"
VIAddVersionKey CompanyName "${AUTHORS}"
VIAddVersionKey LegalCopyright "© ${AUTHORS}. MIT licence."

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TITLE "Install clinicalc ${VERSION}"
!define MUI_WELCOMEPAGE_TEXT "${SUMMARY}.$\n$\nclinicalc is installed for you alone, and needs no administrator \
  rights. It never uses the network.$\n$\nAn older version is replaced. Your studies and settings are kept."
!define MUI_FINISHPAGE_TITLE "clinicalc is ready"
!define MUI_FINISHPAGE_TEXT "You will find it in the Start menu. A saved study opens with a double-click."
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!define MUI_FINISHPAGE_RUN_TEXT "&Open clinicalc now"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "clinicalc will be removed. Your studies and reports stay where they are."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A running program cannot be opened for writing. Deleting the files around it would break it, with work unsaved.
!macro WaitUntilClosed FILE
  ${DoWhile} ${FileExists} "${FILE}"
    ClearErrors
    FileOpen $0 "${FILE}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONINFORMATION \
      "clinicalc is open. Save your work and close it, then click Retry." /SD IDCANCEL IDRETRY`
      SetErrorLevel 32 ; Windows's own number for a file in use
      Quit
    ${EndIf}
  ${Loop}
!macroend

; Only what was installed goes: users may have saved studies beside it.
!macro RemoveProgram
  !insertmacro WaitUntilClosed "${PROGRAM}"
  !insertmacro WaitUntilClosed "$INSTDIR\clinicalc-cli.exe"
  Delete "${PROGRAM}"
  Delete "$INSTDIR\clinicalc-cli.exe"
  RMDir /r "$INSTDIR\${RUNTIME}"
!macroend

!macro AnnounceFileTypes
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; SHCNE_ASSOCCHANGED
!macroend

Function .onInit
  ${IfNot} ${AtLeastBuild} 17763 ; version 1809, the oldest that Qt 6 runs on
    MessageBox MB_ICONSTOP "clinicalc needs Windows 10 (version 1809 or later) or Windows 11." /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${FILES}"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\clinicalc.lnk" "${PROGRAM}" "" "" "" SW_SHOWNORMAL "" "${SUMMARY}"

  WriteRegStr HKCU "${EXTENSION}" "" clinicalc.study
  WriteRegStr HKCU "${FILE_TYPE}" "" "clinicalc study"
  WriteRegStr HKCU "${FILE_TYPE}\DefaultIcon" "" '"${PROGRAM}",0'
  WriteRegStr HKCU "${FILE_TYPE}\shell\open\command" "" '"${PROGRAM}" "%1"'
  !insertmacro AnnounceFileTypes

  WriteRegStr HKCU "${ENTRY}" DisplayName clinicalc
  WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" DisplayIcon "${PROGRAM}"
  WriteRegStr HKCU "${ENTRY}" Publisher "${AUTHORS}"
  WriteRegStr HKCU "${ENTRY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${ENTRY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${ENTRY}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\clinicalc.lnk"
  DeleteRegKey HKCU "${EXTENSION}"
  DeleteRegKey HKCU "${FILE_TYPE}"
  DeleteRegKey HKCU "${ENTRY}"
  DeleteRegKey HKCU "Software\clinicalc" ; the settings
  ; These go only if empty: a recovery copy may be the only copy of someone's work.
  RMDir "$LOCALAPPDATA\clinicalc\clinicalc\recovery"
  RMDir "$LOCALAPPDATA\clinicalc\clinicalc"
  RMDir "$LOCALAPPDATA\clinicalc"
  !insertmacro AnnounceFileTypes
SectionEnd
