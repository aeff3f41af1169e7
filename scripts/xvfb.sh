# shellcheck shell=bash
# Source this to run Sagewright in a real window on a virtual display. Needs Xvfb, xdotool, zenity and ImageMagick.
# Everything that it starts is stopped, and $temp_directory removed, when the calling script ends.

temp_directory=$(mktemp -d)
trap 'jobs -p | xargs -r kill 2>/dev/null; wait; rm -rf "$temp_directory"' EXIT

# wait_until COMMAND...: retries COMMAND until it succeeds, with a 60 s timeout.
wait_until() {
  local remaining_attempts=600
  until "$@"; do
    ((--remaining_attempts)) || { echo "Timed out waiting for: $*" >&2; return 1; }
    sleep 0.1
  done
}

# start_xvfb WIDTHxHEIGHT
start_xvfb() {
  Xvfb -noreset -displayfd 1 -screen 0 "$1x24" -nolisten tcp >"$temp_directory/display" 2>/dev/null &
  wait_until test -s "$temp_directory/display"
  DISPLAY=":$(<"$temp_directory/display")"
  export DISPLAY
}

find_window() { matched_window_id=$(xdotool search --onlyvisible "$@" | tail -n 1) && [[ $matched_window_id ]]; }

# launch_app PROGRAM [FILE]: runs PROGRAM with a temporary HOME and no desktop session.
launch_app() {
  env -i PATH="$PATH" DISPLAY="$DISPLAY" LANG=C.UTF-8 HOME="$temp_directory" SAGEWRIGHT_DATA="$temp_directory/data" "$@" &
  app_pid=$!
  wait_until find_window --pid "$app_pid"
  window_id=$matched_window_id
  xdotool windowmove "$window_id" 0 0 windowfocus --sync "$window_id" mousemove 1000 8 sleep 1
}

stop_app() {
  kill "$app_pid"
  wait "$app_pid" || true
  rm -rf "$temp_directory/data"
}

press_keys() {
  for key in "$@"; do xdotool key "$key" sleep 0.6; done
}

click_at() { xdotool mousemove "$1" "$2" sleep 0.3 click 1 sleep 0.5 mousemove 1000 8; }

# submit_file_dialog PATH: types a path into the system's file dialog.
submit_file_dialog() {
  wait_until find_window --class zenity
  xdotool sleep 2 windowfocus --sync "$matched_window_id" key ctrl+a sleep 0.3 type --delay 40 "$1"
  xdotool sleep 0.5 key Return sleep 1 windowfocus --sync "$window_id"
}

capture_screenshot() {
  sleep 0.7
  import -window "$window_id" -strip "$1"
}
