name: golrec
description: Build a project's Game of Life animations, or check that they are up to date.
branding:
  icon: grid
  color: green

inputs:
  manifest:
    description: The manifest, or its folder.
    default: "."
  check:
    description: If true, write nothing, and fail if an output is out of date.
    default: "false"
  gallery:
    description: A Markdown page of the animations, to write or to check.
    default: ""
  video:
    description: If true, install ffmpeg too, which building MP4 and WebM needs.
    default: "false"

# Inputs reach the shell only as variables. Python runs with -I, which keeps it from importing
# anything from the repository that is being built.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v7
      with:
        python-version: "3.13"
        update-environment: false
    - name: Install golrec and run it
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        MANIFEST: ${{ inputs.manifest }}
        CHECK: ${{ inputs.check }}
        GALLERY: ${{ inputs.gallery }}
        VIDEO: ${{ inputs.video }}
      run: |
        for switch in "$CHECK" "$VIDEO"; do
          if [[ $switch != true && $switch != false ]]; then
            echo "::error::golrec's inputs check and video must be true or false"
            exit 2
          fi
        done
        package=$GITHUB_ACTION_PATH
        command=(build)
        if [[ $VIDEO == true ]]; then package+="[video]"; fi
        if [[ $CHECK == true ]]; then command+=(--check); fi
        if [[ -n $GALLERY ]]; then command+=("--gallery=$GALLERY"); fi

        # In a container, this Python is not where it was built to find its own library.
        if [[ $RUNNER_OS == Linux ]]; then
          export LD_LIBRARY_PATH=${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
        fi
        "$PYTHON" -I -m venv "$RUNNER_TEMP/golrec"
        python=$RUNNER_TEMP/golrec/bin/python
        if [[ $RUNNER_OS == Windows ]]; then python=$RUNNER_TEMP/golrec/Scripts/python; fi
        "$python" -I -m pip install --quiet --disable-pip-version-check "$package"
        "$python" -I -m golrec "${command[@]}" -- "$MANIFEST"
