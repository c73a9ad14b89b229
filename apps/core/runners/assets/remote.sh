# Runs tests, and gathers their reports into one file to upload. Each section of it is a NUL, a line, and a body.
here=$(dirname "$0")
action=$1
shift
section() { printf '\000%s\n' "$1"; }

case $action in
start)
  { section '#git'; git status --porcelain=v2 --branch; } >"$here/bundle"
  ;;
add)
  for file; do { section ''; cat -- "$file"; } >>"$here/bundle" || exit; done
  ;;
run)
  root=$1 seeds=$2 stdout=$3 globs=$4
  shift 4
  top=$(git rev-parse --show-cdup) && cd "./$top" && top=$PWD && cd "./$root" || exit
  for folder in "$top" "$PWD"; do PATH=$folder/.venv/bin:$folder/.venv/Scripts:$folder/venv/bin:$PATH; done
  once() {
    for word; do
      shift
      case $word in *@seed@*) word=${word%%@seed@*}$seed${word#*@seed@} ;; esac
      set -- "$@" "$word"
    done
    if [ -n "$stdout" ]; then env "$@" >"$stdout"; else env "$@"; fi
  }
  run=1000
  for seed in $seeds; do
    run=$((run + 1))
    rm -rf "$here/work" "$here/reports"
    mkdir "$here/work" "$here/reports" || exit
    # Failed tests are a result to upload, so the exit code is not kept.
    once "$@"
    {
      find "$here/reports" -type f
      printf '%s\n' "$globs" | while read -r glob; do
        [ -z "$glob" ] || find . -name node_modules -prune -o -type f -path "./$glob" -newer "$here/work" -print
      done
    } | while read -r file; do section "$root"; cat "$file"; done >>"$here/run$run"
  done
  ;;
finish)
  for file in "$here"/run1*; do section '#run'; cat "$file"; done >>"$here/bundle"
  ;;
esac
