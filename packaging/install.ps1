<#
.SYNOPSIS
Installs, upgrades or removes Lorekeep on Windows.
.PARAMETER Source
A .zip archive or its URL, or an unpacked archive.
.PARAMETER Sha256
The archive's checksum. Default: read from Source.sha256.
.PARAMETER Folder
Where Lorekeep goes. Its bin folder is added to your PATH.
.PARAMETER Remove
Remove the program. Your notes stay.
#>
param(
    [string] $Source,
    [string] $Sha256,
    [string] $Folder = (Join-Path $env:LOCALAPPDATA 'Programs\Lorekeep'),
    [switch] $Remove
)
$ErrorActionPreference = 'Stop'
$ProgressPreference = 'SilentlyContinue'

$Folder = $ExecutionContext.SessionState.Path.GetUnresolvedProviderPathFromPSPath($Folder)
$bin = Join-Path $Folder 'bin'
$lock = Join-Path $Folder 'switch.lock'

function Get-Source([string] $From, [string] $To) {
    if ($From -match '^https?://') { Invoke-WebRequest -UseBasicParsing -Uri $From -OutFile $To }
    else { Copy-Item -LiteralPath $From -Destination $To }
}

function Expand-Source([string] $Stage) {
    if ($Source -like 'http://*' -and -not $Sha256) { throw 'Anyone on the way can change a plain HTTP download; give -Sha256.' }
    $archive = Join-Path $Stage 'archive.zip'
    Get-Source $Source $archive
    $expected = $Sha256
    if (-not $expected) {
        Get-Source "$Source.sha256" "$archive.sha256"
        $expected = (Get-Content -LiteralPath "$archive.sha256" -Raw).Substring(0, 64)
    }
    $actual = (Get-FileHash -LiteralPath $archive -Algorithm SHA256).Hash
    if ($actual -ne $expected) { throw "The checksum of $Source is $actual, not $expected; nothing was installed." }
    Expand-Archive -LiteralPath $archive -DestinationPath $Stage
}

function Set-OnPath([bool] $Wanted) {
    # Through the registry, so that entries such as %JAVA_HOME%\bin stay as they were written.
    $path = (Get-Item 'HKCU:\Environment').GetValue('Path', '', 'DoNotExpandEnvironmentNames')
    $entries = @($path -split ';' | Where-Object { $_ -and $_ -ne $bin })
    if ($Wanted) { $entries += $bin }
    Set-ItemProperty 'HKCU:\Environment' -Name Path -Value ($entries -join ';') -Type ExpandString
    # Any change made this way has Windows tell the desktop to read the variables again.
    [Environment]::SetEnvironmentVariable('LOREKEEP_INSTALLING', [NullString]::Value, 'User')
}

function Install-Lorekeep {
    if (-not $Source) { throw 'Say what to install: a .zip archive, its URL, or an unpacked archive.' }
    # Upgrading and removing go by names, which somebody else's files might have too.
    if ((Test-Path -LiteralPath $Folder) -and (Get-ChildItem -LiteralPath $Folder) -and -not (Test-Path -LiteralPath $lock)) {
        throw "$Folder holds other files; choose another -Folder."
    }
    $suffix = [IO.Path]::GetRandomFileName().Substring(0, 8)
    $stage = Join-Path $Folder "stage.$suffix"
    $new = Join-Path $Folder "app.$suffix"
    [void] [IO.Directory]::CreateDirectory($stage)
    try {
        if ($Source -like '*.zip') { Expand-Source $stage }
        else { Copy-Item -LiteralPath $Source -Destination (Join-Path $stage 'app') -Recurse }
        $unpacked = @(Get-ChildItem -LiteralPath $stage -Directory)[0].FullName
        if (-not (Test-Path -LiteralPath "$unpacked/bin/lorekeep.cmd")) { throw "$Source is not a Lorekeep archive for Windows." }
        Move-Item -LiteralPath $unpacked -Destination $new
    } finally {
        Remove-Item -LiteralPath $stage -Recurse -Force
    }
    & "$new/runtime/bin/java.exe" "@$new/bin/jvm.options" -cp "$new/quarkus-app/quarkus-run.jar" dev.lorekeep.packaging.Setup
    if ($LASTEXITCODE) {
        Remove-Item -LiteralPath $new -Recurse -Force
        throw "$Source does not run here."
    }
    [void] [IO.Directory]::CreateDirectory($bin)
    Copy-Item -LiteralPath "$new/bin/lorekeep.cmd" -Destination $bin
    Copy-Item -LiteralPath "$new/install.ps1" -Destination $Folder
    Set-OnPath $true
    "Installed Lorekeep in $Folder. In a new terminal, connect your AI clients: lorekeep install"
}

function Remove-Lorekeep {
    if (-not (Test-Path -LiteralPath $lock)) { throw "Nothing is installed in $Folder; name the folder with -Folder." }
    if (Get-Process java -ErrorAction Ignore | Where-Object { "$($_.Path)".StartsWith((Join-Path $Folder 'app.'), 'OrdinalIgnoreCase') }) {
        throw 'Lorekeep is still running; close the clients that use it, and try again.'
    }
    $own = '^((app|stage)\.[a-z0-9]{8}|current|current\.new|install\.ps1)$'
    Get-ChildItem -LiteralPath $Folder | Where-Object Name -CMatch $own | Remove-Item -Recurse -Force
    # The lock goes last, so that a removal that failed can be run again.
    foreach ($file in (Join-Path $bin 'lorekeep.cmd'), $lock) {
        if (Test-Path -LiteralPath $file) { Remove-Item -LiteralPath $file }
    }
    foreach ($emptied in $bin, $Folder | Where-Object { Test-Path -LiteralPath $_ }) {
        if (Get-ChildItem -LiteralPath $emptied -Force) { "Left $emptied, with what else is in it." }
        else { Remove-Item -LiteralPath $emptied }
    }
    Set-OnPath $false
    "Removed Lorekeep from $Folder. Your notes are untouched."
}

if ($Remove) { Remove-Lorekeep } else { Install-Lorekeep }
