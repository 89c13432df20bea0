@echo off
rem Runs Lorekeep from an unpacked archive or, where install.ps1 has put this file, its current version.
setlocal DisableDelayedExpansion

rem Only the folder's name is taken from the file: cmd would misread any letter in the path that is not ASCII.
for %%F in ("%~dp0..") do set "lorekeep_app=%%~fF"
if exist "%lorekeep_app%\current" for /f "usebackq delims=" %%F in ("%lorekeep_app%\current") do if "%%~nF"=="app" set "lorekeep_app=%lorekeep_app%\%%~nxF"
if not exist "%lorekeep_app%\runtime\bin\java.exe" goto unusable
if not exist "%lorekeep_app%\quarkus-app\quarkus-run.jar" goto unusable

rem The environment may be meant for another Java application.
set "JAVA_TOOL_OPTIONS="
set "JDK_JAVA_OPTIONS="
set "_JAVA_OPTIONS="
set "ORT_DISABLE_TELEMETRY=1"

set "lorekeep_cache="
if exist "%lorekeep_app%\start.aot" set lorekeep_cache="-XX:AOTCache=%lorekeep_app%\start.aot"
set "lorekeep_http="
if "%~1"=="serve" set lorekeep_http="@%lorekeep_app%\bin\http.options"
if "%~1"=="ui" set lorekeep_http="@%lorekeep_app%\bin\http.options"

rem On one line: cmd reads a script as it goes, and an upgrade may have replaced this one by the time that Java ends.
"%lorekeep_app%\runtime\bin\java.exe" "@%lorekeep_app%\bin\jvm.options" %lorekeep_cache% %lorekeep_http% "-Dlorekeep.launcher=%~f0" -jar "%lorekeep_app%\quarkus-app\quarkus-run.jar" %* & call exit /b %%errorlevel%%

:unusable
if "%~1"=="hook" (
  echo {}
  exit /b 0
)
echo lorekeep: files are missing from "%lorekeep_app%"; install it again 1>&2
exit /b 1
