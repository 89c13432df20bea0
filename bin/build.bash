# shellcheck shell=bash disable=SC2154
# The launcher's build, which it sources. Each build has a folder of its own, so none disturbs a running server.

build_once() {
  mkdir -p "$builds"
  take_build_lock
  trap 'rm -f "$builds/lock"' EXIT
  is_fresh || build
  rm -f "$builds/lock"
  trap - EXIT
}

# The lock is a link to its holder's process id: making one is atomic everywhere, and it shows a holder that died.
take_build_lock() {
  local holder told=
  until ln -s $$ "$builds/lock" 2>/dev/null; do
    if [[ ! -w $builds ]]; then
      echo "lorekeep: cannot build, since $builds is not writable"
      exit 1
    fi
    holder=$(readlink "$builds/lock") || continue
    if kill -0 "$holder" 2>/dev/null; then
      [[ -n $told ]] || echo "lorekeep: waiting for the build in process $holder..."
      told=1
      sleep 0.5
    else
      rm -f "$builds/lock"
    fi
  done
}

build() {
  local jdk new log=$builds/build.log
  jdk=$("$root/bin/find-jdk")
  new=$(mktemp -d "$builds/app.XXXXXX")
  touch "$new/started"

  echo "lorekeep: building (the first time takes a minute or two, and downloads from Maven Central)..."
  if ! (cd "$root" && JAVA_HOME=$jdk ./mvnw -B -q -Dmaven.test.skip -Dbuild.folder="$new/target" package) >"$log" 2>&1; then
    rm -rf "$new"
    tail -n 20 "$log"
    echo "lorekeep: the build failed; its log is $log"
    exit 1
  fi
  mv "$new/target/quarkus-app" "$new/target/bundle" "$new"
  rm -rf "$new/target"

  "$jdk/bin/java" "@$root/bin/jvm.options" -cp "$new/quarkus-app/quarkus-run.jar" dev.lorekeep.packaging.Setup
}
