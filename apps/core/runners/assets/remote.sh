# Runs tests, and gathers their reports into one file to upload. Each section of it is a NUL, a line, and a body.
here=$(dirname "$0")
action=$1
shift
section() { printf '\000%s\n' "$1"; }
gather() { while read -r file; do section "$1"; cat <"$file"; done; }
matches() {
  glob=${1#./}
  shift
  find . -name node_modules -prune -o -type f -path "./$glob" "$@" -print
}

case $action in
start)
  show() { git -c status.relativePaths=false -c core.quotePath=false "$@"; }
  { section '#git'; show status --porcelain=v2 --branch --untracked-files=all; } >"$here/bundle" || exit
  [ -n "$1" ] || exit 0
  show diff --no-color --no-ext-diff --no-textconv --no-relative --no-prefix -M -U0 '--output-indicator-new=>' \
    --merge-base --end-of-options "$1" -- >"$here/diff" || exit
  # Only the headers, so that no source is sent.
  { section '#diff'; sed -n -e '/^+++ /p' -e 's/^\(@@ [^@]* @@\).*/\1/p' "$here/diff"; } >>"$here/bundle"
  ;;
add)
  for path; do
    if [ -f "$path" ]; then printf '%s\n' "$path"
    elif [ -d "$path" ]; then find "$path" -type f -name '*.xml'
    else matches "$path"
    fi | grep . >>"$here/files" || { echo "No report matches $path." >&2; exit 1; }
  done
  gather '' <"$here/files" >>"$here/bundle"
  ;;
run)
  root=$1 seeds=$2 stdout=$3 globs=$4
  shift 4
  unset TIA_API_KEY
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
    mkdir "$here/work" "$here/reports" && touch "$here/started" || exit
    # Failed tests are a result to upload, so the exit code is not kept.
    once "$@"
    {
      find "$here/reports" -type f
      printf '%s\n' "$globs" | while read -r glob; do
        [ -z "$glob" ] || matches "$glob" -newer "$here/started"
      done
    } | gather "$root" >>"$here/run$run"
  done
  ;;
finish)
  for file in "$here"/run1*; do section '#run'; cat "$file"; done >>"$here/bundle"
  ;;
esac
