# shellcheck shell=bash
# Runs steps to the end, whatever fails, and adds up their tests.

passed=0
failed=0
failed_steps=()

# step TITLE COMMAND... counts the tests in the summary of cargo, lit or `finish`; any other command is one test.
step() {
  local title=$1 log status=0 good bad start=$SECONDS
  shift
  say "$title"
  log=$(mktemp)
  "$@" 2>&1 | tee "$log" || status=$?
  read -r good bad < <(awk '
    /^test result: /                                           { good += $4; bad += $6 }
    /^[0-9]+ passed, [0-9]+ failed$/                           { good = $1; bad = $3 }
    /^  Passed *:/                                             { sub(/.*:/, ""); good += $1 }
    /^  (Failed|Unresolved|Timed Out|Unexpectedly Passed) *:/  { sub(/.*:/, ""); bad += $1 }
    END { print good + 0, bad + 0 }' "$log")
  rm "$log"
  if ((status == 0)); then
    passed=$((passed + (good > 0 ? good : 1)))
  else
    passed=$((passed + good))
    failed=$((failed + (bad > 0 ? bad : 1)))
    failed_steps+=("$title")
  fi
  say "$title: took $((SECONDS - start)) s"
}

finish() {
  ((failed == 0)) || printf 'FAILED: %s\n' "${failed_steps[@]}"
  echo "$passed passed, $failed failed"
  ((failed == 0))
}
