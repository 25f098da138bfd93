# Checks the art against its goldens, and bakes it. No GPU is needed: GL runs on Mesa.
#
# Set two repository variables: BITKILN_URL, the git URL of bitkiln, and BITKILN_REF, the tag or commit to use.
# If this project is a subfolder of the repository, move this file to the top and set PROJECT to that folder.
name: bitkiln
on: [push, pull_request]

jobs:
  art:
    runs-on: ubuntu-latest
    container: debian:12
    env:
      PROJECT: .
      BITKILN_URL: ${{ vars.BITKILN_URL }}
      BITKILN_REF: ${{ vars.BITKILN_REF }}
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - name: Fetch bitkiln and its libraries
        run: |
          git clone "${BITKILN_URL:?set the repository variable}" /opt/bitkiln
          git -C /opt/bitkiln checkout "${BITKILN_REF:?set the repository variable}"
          /opt/bitkiln/tools/packages build
      - uses: actions/cache@v4
        id: binary
        with:
          path: /usr/local/bin/bitkiln
          key: bitkiln-debian-12-${{ vars.BITKILN_REF }}
      - name: Build bitkiln
        if: steps.binary.outputs.cache-hit != 'true'
        working-directory: /opt/bitkiln
        run: |
          cmake --preset release -DBITKILN_BUILD_TESTS=OFF
          cmake --build build --target bitkiln
          cp build/bitkiln /usr/local/bin/
      - name: Check and bake
        run: |
          bitkiln check --project "$PROJECT" --require-gl --junit out/junit.xml --report out/report
          bitkiln bake --project "$PROJECT" --out out/baked
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: art
          path: out
