#!/usr/bin/env bash
# Installs, upgrades or removes Lorekeep on Linux and macOS. It stands alone, so that it can be downloaded by itself.
set -euo pipefail

usage="Usage: install.sh SOURCE [--sha256 HASH] [--ref NAME] [--prefix FOLDER]
       install.sh --remove [--prefix FOLDER]

  SOURCE           A .tar.gz archive or its URL, an unpacked archive, or a Git URL or clone, which is built with JDK 25.
                   Default: the unpacked archive that this script is in
  --sha256 HASH    The archive's checksum. Default: read from SOURCE.sha256
  --ref NAME       The branch or tag to build
  --prefix FOLDER  The command goes in FOLDER/bin, and the rest in FOLDER/lib/lorekeep. Default: ~/.local
  --remove         Remove the program. Your notes stay"
mark="# Written by Lorekeep's install.sh."

fail() {
  echo "lorekeep: $1" >&2
  exit 1
}

wrong_usage() {
  printf 'lorekeep: %s\n\n%s\n' "$1" "$usage" >&2
  exit 2
}

fetch() {
  if [[ $1 == *://* ]]; then
    curl --fail --silent --show-error --location --proto-redir =https --output "$2" --url "$1"
  else
    cp -- "$1" "$2"
  fi
}

sha256_of() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi <"$1" | cut -c 1-64
}

unpack_archive() {
  local actual
  [[ $source != http://* || -n $sha256 ]] || fail "anyone on the way can change a plain HTTP download; give --sha256"
  fetch "$source" "$stage/archive" || fail "cannot read $source"
  if [[ -z $sha256 ]]; then
    fetch "$source.sha256" "$stage/checksum" || fail "there is no checksum at $source.sha256; give --sha256"
    sha256=$(cut -c 1-64 "$stage/checksum")
  fi
  actual=$(sha256_of "$stage/archive")
  [[ $actual == "$(tr A-F a-f <<<"$sha256")" ]] || fail "the checksum of $source is $actual, not $sha256; nothing was installed"
  mkdir "$stage/app"
  tar -xzf "$stage/archive" --no-same-owner --strip-components 1 -C "$stage/app" || fail "cannot unpack $source"
}

build_from_git() {
  git -c advice.detachedHead=false clone --quiet ${ref:+--branch "$ref"} -- "$source" "$stage/source" ||
    fail "$source is not a .tar.gz archive, an unpacked one, or a Git repository that can be cloned"
  [[ -x $stage/source/packaging/assemble ]] || fail "$source is not Lorekeep's repository"
  "$stage/source/packaging/assemble" "$stage/app"
}

# Not a link: following one would cost each hook a process.
write_command() {
  cat >"$stage/command" <<EOF
#!/usr/bin/env bash
$mark
installed_as=$(printf %q "$command")
if read -r app <$(printf %q "$versions/current") && [[ -f \$app/bin/lorekeep ]]; then
  source "\$app/bin/lorekeep"
elif [[ \${1:-} == hook ]]; then
  echo '{}'
else
  echo "lorekeep: the program's files are gone; install it again" >&2
  exit 1
fi
EOF
  chmod 755 "$stage/command"
  mv -f "$stage/command" "$command"
}

install() {
  local version new
  [[ -f $versions/current || -z $(find "$versions/" -mindepth 1 -maxdepth 1 ! -name 'app.??????' ! -name 'stage.??????' \
    ! -name switch.lock ! -name current.new 2>/dev/null) ]] ||
    fail "$versions was not made by this script; move it away, or choose another --prefix"
  mkdir -p "$versions" "$prefix/bin" || fail "cannot write in $prefix; choose another --prefix"
  stage=$(mktemp -d "$versions/stage.XXXXXX")
  trap 'rm -rf "$stage"; rmdir "$versions" 2>/dev/null || true' EXIT
  if [[ -n $ref && ($source == *.tar.gz || -d $source/runtime) ]]; then
    wrong_usage "--ref is for a Git repository"
  elif [[ $source == *.tar.gz ]]; then
    unpack_archive
  elif [[ -n $sha256 ]]; then
    wrong_usage "--sha256 is for a .tar.gz archive"
  elif [[ -d $source/runtime ]]; then
    cp -R "$source/" "$stage/app"
    rm -f "$stage/app/start.aot"
  else
    build_from_git
  fi
  [[ -f $stage/app/bin/lorekeep ]] || fail "$source is not a Lorekeep archive with a Java runtime for Linux or macOS"
  version=$("$stage/app/bin/lorekeep" --version) || fail "$source does not run here; is it for $(uname -sm)?"

  new=$versions/app.${stage##*.}
  mv "$stage/app" "$new"
  env -i LC_ALL="$([[ $OSTYPE == darwin* ]] || echo C.UTF-8)" "$new/runtime/bin/java" "@$new/bin/jvm.options" \
    -cp "$new/quarkus-app/quarkus-run.jar" dev.lorekeep.packaging.Setup </dev/null
  write_command
  # So that it can be removed after the download is gone.
  cp "$new/install.sh" "$stage"
  mv -f "$stage/install.sh" "$versions"

  echo "Installed $version as $command."
  [[ :$PATH: == *":$prefix/bin:"* ]] ||
    echo "Add its folder to your PATH, in your shell's profile: export PATH=$(printf %q "$prefix/bin"):\$PATH"
  echo "Next, connect your AI clients: lorekeep install"
}

remove() {
  [[ -e $command || -f $versions/current ]] || fail "nothing is installed in $prefix; name the folder with --prefix"
  [[ $(ps -A -ww -o args= 2>/dev/null) != *"$versions/app."* ]] ||
    fail "it is still running; close the clients that use it, and try again"
  rm -rf "$command" "$versions"/{app,stage}.?????? "$versions"/{current,current.new,switch.lock,install.sh}
  rmdir "$versions" 2>/dev/null || [[ ! -e $versions ]] || echo "Left $versions, with what else is in it."
  echo "Removed Lorekeep from $prefix. Your notes are untouched."
}

source='' sha256='' ref='' prefix='' action=install
while (($#)); do
  case $1 in
    --sha256 | --ref | --prefix)
      [[ -n ${2:-} ]] || wrong_usage "$1 needs a value"
      printf -v "${1#--}" %s "$2"
      shift
      ;;
    --remove) action=remove ;;
    -h | --help) echo "$usage" && exit ;;
    -*) wrong_usage "unknown flag: $1" ;;
    *) [[ -z $source ]] || wrong_usage "give one source" && source=$1 ;;
  esac
  shift
done
here=$(cd "$(dirname "$0")" && pwd)
[[ -n $source || ! -d $here/runtime ]] || source=$here
[[ -n $source || $action == remove ]] || wrong_usage "say what to install"

# The copy that an installation keeps knows where that is.
[[ -n $prefix || $here != */lib/lorekeep ]] || prefix=${here%/lib/lorekeep}
prefix=${prefix:-$HOME/.local}
[[ $action == remove ]] || mkdir -p "$prefix" || fail "cannot make $prefix; choose another --prefix"
[[ ! -d $prefix ]] || prefix=$(CDPATH='' cd -- "$prefix" && pwd)
[[ $prefix != *:* ]] || fail "Java and the PATH cannot take a folder with a colon in it; choose another --prefix"
command=$prefix/bin/lorekeep versions=$prefix/lib/lorekeep
if [[ -e $command || -L $command ]] && ! grep -qsF "$mark" "$command"; then
  fail "$command was not installed by this script; move it away, or choose another --prefix"
fi
if [[ $action == remove ]]; then remove; else install; fi
