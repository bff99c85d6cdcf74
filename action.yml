name: FirstRun
description: Run a repository's quickstarts in a clean container and prove the fix, or audit its docs against its history.

inputs:
  command:
    description: "`run` or `audit`."
    default: run
  pages:
    description: Pages to run as one route, one on each line. With none, those in firstrun.toml.
    default: ""
  local:
    description: Folders whose builds replace the released packages, one on each line.
    default: ""
  fail-on:
    description: "What fails the job: `docs_bug`, `no_verdict`, `prerequisite` or `never`."
    default: docs_bug
  base:
    description: Fail only on breaks that this revision does not have. Check out with `fetch-depth` 0.
    default: ""

outputs:
  folder:
    description: Holds junit.xml after a run, and issue.md after an audit.
    value: ${{ runner.temp }}/firstrun-out

runs:
  using: composite
  steps:
    - uses: astral-sh/setup-uv@v6
    - name: Install FirstRun
      shell: bash
      run: |
        UV_TOOL_DIR="$RUNNER_TEMP/firstrun-tool" UV_TOOL_BIN_DIR="$RUNNER_TEMP/firstrun-bin" \
          uv tool install --quiet --python '>=3.11,<3.14' --constraints "$GITHUB_ACTION_PATH/requirements.lock" "$GITHUB_ACTION_PATH"
        echo "$RUNNER_TEMP/firstrun-bin" >>"$GITHUB_PATH"
        echo "FIRSTRUN_HOME=$RUNNER_TEMP/firstrun-home" >>"$GITHUB_ENV"
    - name: Restore the records of earlier jobs
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/firstrun-home
        key: firstrun-${{ github.run_id }}-${{ github.run_attempt }}-${{ github.job }}-${{ strategy.job-index }}
        restore-keys: firstrun-
    - name: Check the docs
      shell: bash
      env:
        COMMAND: ${{ inputs.command }}
        PAGES: ${{ inputs.pages }}
        LOCAL: ${{ inputs.local }}
        FAIL_ON: ${{ inputs.fail-on }}
        BASE: ${{ inputs.base }}
      run: |
        out="$RUNNER_TEMP/firstrun-out"
        mkdir -p "$out"
        case $COMMAND in
          audit)
            firstrun audit . --json >"$out/audit.json" || { cat "$out/audit.json"; exit 1; }
            firstrun audit-issue last --out "$out"
            cat "$out/issue.md" >>"$GITHUB_STEP_SUMMARY"
            ;;
          run)
            arguments=(--junit "$out/junit.xml" "--fail-on=$FAIL_ON" ${BASE:+"--base=$BASE"})
            while read -r folder; do [[ -z $folder ]] || arguments+=("--local=$folder"); done <<<"$LOCAL"
            arguments+=(--)
            while read -r page; do [[ -z $page ]] || arguments+=("$page"); done <<<"$PAGES"
            firstrun run "${arguments[@]}"
            ;;
          *)
            echo "The input command must be run or audit." >&2
            exit 2
            ;;
        esac
    - name: Keep the records for the next job
      if: always()
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/firstrun-home
        key: firstrun-${{ github.run_id }}-${{ github.run_attempt }}-${{ github.job }}-${{ strategy.job-index }}
