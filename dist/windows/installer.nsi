; Installs for one user, with no administrator. dist/windows.sh defines VERSION, FILES, REMOVE, KILOBYTES and OUT.
Target amd64-unicode
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma

!include MUI2.nsh

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Sagewright"
!define CLASSES "Software\Classes"
!define ROSTER "Sagewright.Roster"

Name "Sagewright"
OutFile "${OUT}"
InstallDir "$LOCALAPPDATA\Programs\Sagewright"
BrandingText "Sagewright ${VERSION}"

; The numeric version can hold no suffix such as "-beta".
!searchparse "${VERSION}-" "" NUMBERS "-"
VIProductVersion "${NUMBERS}.0"
VIAddVersionKey ProductName "Sagewright"
VIAddVersionKey FileDescription "Sagewright’s installer"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey ProductVersion "${VERSION}"
VIAddVersionKey LegalCopyright "The Sagewright authors. MIT or Apache-2.0."

!define MUI_ICON "../../icons/sagewright.ico"
!define MUI_UNICON "../../icons/sagewright.ico"
!define MUI_WELCOMEPAGE_TEXT "This installs Sagewright ${VERSION} for you alone, and needs no administrator.$\n$\nIt adds a Start menu entry, and opens any .sagewright file that you double-click."
!define MUI_FINISHPAGE_RUN "$INSTDIR\sagewright.exe"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes Sagewright. Your rosters, backups and settings are kept."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A running program cannot be opened for writing. It may hold unsaved work, so the user closes it.
!macro WaitUntilClosed
  ${DoWhile} ${FileExists} "$INSTDIR\sagewright.exe"
    ClearErrors
    FileOpen $0 "$INSTDIR\sagewright.exe" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} 'MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Sagewright is open. Close it, then choose Retry." /SD IDCANCEL IDCANCEL'
      Abort
    ${EndIf}
  ${Loop}
!macroend

!macro NotifyExplorer
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; SHCNE_ASSOCCHANGED
!macroend

Section
  !insertmacro WaitUntilClosed
  ; Uninstall the previous version first, to remove files that this version no longer ships.
  ${If} ${FileExists} "$INSTDIR\uninstall.exe"
    ExecWait '"$INSTDIR\uninstall.exe" /S _?=$INSTDIR'
  ${EndIf}
  SetOutPath "$INSTDIR"
  File /r "${FILES}/*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Sagewright.lnk" "$INSTDIR\sagewright.exe"

  WriteRegStr HKCU "${CLASSES}\.sagewright" "" "${ROSTER}"
  WriteRegStr HKCU "${CLASSES}\${ROSTER}" "" "Sagewright roster"
  WriteRegStr HKCU "${CLASSES}\${ROSTER}\DefaultIcon" "" "$INSTDIR\sagewright.exe,0"
  WriteRegStr HKCU "${CLASSES}\${ROSTER}\shell\open\command" "" '"$INSTDIR\sagewright.exe" "%1"'
  !insertmacro NotifyExplorer

  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "Sagewright"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\sagewright.exe,0"
  WriteRegStr HKCU "${UNINSTALL_KEY}" Publisher "The Sagewright authors"
  WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro WaitUntilClosed
  !include "${REMOVE}"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Sagewright.lnk"

  ; Preserve the extension if the user has associated it with another program.
  ReadRegStr $0 HKCU "${CLASSES}\.sagewright" ""
  ${If} $0 == "${ROSTER}"
    DeleteRegKey HKCU "${CLASSES}\.sagewright"
  ${EndIf}
  DeleteRegKey HKCU "${CLASSES}\${ROSTER}"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
  !insertmacro NotifyExplorer
SectionEnd
