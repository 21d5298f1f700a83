; The Windows installer, for Inno Setup 6.3 or later. build.py defines Version and Frozen.

[Setup]
AppName=rxnlens
AppVersion={#Version}
DefaultDirName={autopf}\rxnlens
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
ChangesAssociations=yes
LicenseFile=..\..\LICENSE
UninstallDisplayIcon={app}\rxnlens-window.exe

[InstallDelete]
; An older version's libraries must not mix with these.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "{#Frozen}\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\rxnlens"; Filename: "{app}\rxnlens-window.exe"

[Registry]
; Projects open with rxnlens. Papers and pictures keep their program, and get rxnlens under "Open with".
Root: HKA; Subkey: "Software\Classes\.rxnlens"; ValueType: string; ValueData: "rxnlens.Project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\rxnlens.Project"; ValueType: string; ValueData: "rxnlens project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\rxnlens.Project\DefaultIcon"; ValueType: string; ValueData: "{app}\rxnlens-window.exe,0"
Root: HKA; Subkey: "Software\Classes\rxnlens.Project\shell\open\command"; ValueType: string; ValueData: """{app}\rxnlens-window.exe"" ""%1"""
Root: HKA; Subkey: "Software\Classes\rxnlens.Source"; ValueType: string; ValueData: "Paper or picture"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\rxnlens.Source\shell\open\command"; ValueType: string; ValueData: """{app}\rxnlens-window.exe"" ""%1"""
Root: HKA; Subkey: "Software\Classes\.pdf\OpenWithProgids"; ValueType: string; ValueName: "rxnlens.Source"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.png\OpenWithProgids"; ValueType: string; ValueName: "rxnlens.Source"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.jpg\OpenWithProgids"; ValueType: string; ValueName: "rxnlens.Source"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.tif\OpenWithProgids"; ValueType: string; ValueName: "rxnlens.Source"; Flags: uninsdeletevalue

[Run]
Filename: "{app}\rxnlens-window.exe"; Parameters: "--sample"; Description: "Open rxnlens"; Flags: nowait postinstall skipifsilent
