name: xpvet
description: Find mistakes in Crossplane XRDs, Compositions, claims and packages, and annotate them
inputs:
  path:
    description: The file or folder to check
    default: .
  fetch:
    description: Whether to download the schemas of the project's packages first
    default: "true"
  fail-on:
    description: The least severity that fails the step (error, warning, info or never)
    default: warning
runs:
  using: composite
  steps:
    - name: Install xpvet
      shell: bash
      env:
        REPOSITORY: ${{ github.action_repository }}
        RELEASE: ${{ github.action_ref }}
        GH_TOKEN: ${{ github.token }}
      # A release has binaries. Any other ref is built from the source that came with the action.
      run: |
        home=$RUNNER_TEMP/xpvet
        mkdir -p "$home/bin"
        if [[ $RELEASE == v*.*.* ]]; then
          gh release download "$RELEASE" --repo "$REPOSITORY" --pattern "xpvet-$RUNNER_OS-$RUNNER_ARCH.tar.gz" --output - |
            (cd "$home/bin" && tar -xzf -)
        else
          cargo install --locked --path "$GITHUB_ACTION_PATH/crates/xpvet" --root "$home"
        fi
        echo "$home/bin" >>"$GITHUB_PATH"
    - name: Check
      shell: bash
      env:
        TARGET: ${{ inputs.path }}
        FETCH: ${{ inputs.fetch == 'true' && '--fetch' || '' }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: xpvet check --format github --fail-on "$FAIL_ON" ${FETCH:+"$FETCH"} -- "$TARGET"
