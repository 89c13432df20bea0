# A tag such as v0.1.0 publishes a release. Started by hand on a branch, this builds and tries everything, and publishes nothing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  names:
    runs-on: ubuntu-24.04
    outputs:
      version: ${{ steps.names.outputs.version }}
      image: ${{ steps.names.outputs.image }}
    steps:
      - uses: actions/checkout@v7
      - id: names
        run: |
          version=$(packaging/version)
          if [[ $GITHUB_REF_TYPE == tag && $GITHUB_REF_NAME != "v$version" ]]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but pom.xml has version $version"
            exit 1
          fi
          echo "version=$version" >>"$GITHUB_OUTPUT"
          echo "image=ghcr.io/${GITHUB_REPOSITORY,,}" >>"$GITHUB_OUTPUT"

  archive:
    needs: names
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-java@v6
        with:
          distribution: temurin
          java-version: 25
      - run: packaging/archive
      - name: Install it and try it
        if: runner.os != 'Windows'
        run: |
          packaging/install.sh dist/*.tar.gz --prefix "$RUNNER_TEMP/installed"
          packaging/smoke "$RUNNER_TEMP/installed/bin/lorekeep"
      - name: Install it on Windows
        if: runner.os == 'Windows'
        shell: powershell
        run: packaging/install.ps1 (Get-Item dist/*.zip).FullName -Folder "$env:RUNNER_TEMP/installed"
      - name: Try it on Windows
        if: runner.os == 'Windows'
        run: packaging/smoke "$RUNNER_TEMP/installed/bin/lorekeep.cmd"
      - uses: actions/upload-artifact@v7
        with:
          name: archive-${{ matrix.runner }}
          path: dist

  native:
    needs: names
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    env:
      # The binary takes the encoding of file names from the machine that compiles it.
      LC_ALL: C.UTF-8
    steps:
      - uses: actions/checkout@v7
      - uses: graalvm/setup-graalvm@v1
        with:
          distribution: graalvm-community
          java-version: 25
      - run: ./mvnw -B package -Dnative -DskipTests
      - run: packaging/archive --native --from target
      - name: Unpack it and try it
        run: |
          tar -xzf dist/*.tar.gz -C "$RUNNER_TEMP"
          packaging/smoke "$RUNNER_TEMP"/lorekeep-*/lorekeep
      - name: Try its image
        run: |
          docker build -f src/main/docker/Dockerfile.native -t lorekeep:native .
          packaging/smoke docker run --rm --interactive --volume smoke:/data lorekeep:native
      - uses: actions/upload-artifact@v7
        with:
          name: native-${{ matrix.runner }}
          path: dist

  image:
    needs: names
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, processor: amd64 }
          - { runner: ubuntu-24.04-arm, processor: arm64 }
    runs-on: ${{ matrix.runner }}
    permissions:
      contents: read
      packages: write
    env:
      TAG: ${{ needs.names.outputs.image }}:${{ needs.names.outputs.version }}-${{ matrix.processor }}
    steps:
      - uses: actions/checkout@v7
      # By the second label the MCP Registry knows that the image is ours.
      - run: >-
          docker build -f src/main/docker/Dockerfile.jvm -t "$TAG"
          --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
          --label "io.modelcontextprotocol.server.name=io.github.$GITHUB_REPOSITORY" .
      - run: packaging/smoke docker run --rm --interactive --volume smoke:/data "$TAG"
      - if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          docker push "$TAG"

  descriptions:
    name: chart and server.json
    needs: names
    runs-on: ubuntu-24.04
    env:
      IMAGE: ${{ needs.names.outputs.image }}
    steps:
      - uses: actions/checkout@v7
      - name: Pack the chart, naming this repository's image
        run: |
          sed -i "s|^  repository: \"\"$|  repository: $IMAGE|; /No image is published/d" helm/values.yaml
          helm lint helm --values helm/values-example.yaml
          helm package helm --destination dist
      - name: Fill in server.json, and check it against its schema
        run: |
          sed "s|ghcr.io/OWNER/REPOSITORY|$IMAGE|; s|OWNER/REPOSITORY|$GITHUB_REPOSITORY|" server.json >dist/server.json
          pipx run check-jsonschema --schemafile "$(jq -r '."$schema"' server.json)" dist/server.json
      - run: cp packaging/install.sh packaging/install.ps1 dist
      - uses: actions/upload-artifact@v7
        with:
          name: descriptions
          path: dist

  publish:
    needs: [names, archive, native, image, descriptions]
    # A native binary that fails is left out, and holds nothing else back.
    if: >-
      !cancelled() && github.ref_type == 'tag' &&
      needs.archive.result == 'success' && needs.image.result == 'success' && needs.descriptions.result == 'success'
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      packages: write
    env:
      GH_TOKEN: ${{ github.token }}
      TAG: ${{ needs.names.outputs.image }}:${{ needs.names.outputs.version }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          docker buildx imagetools create --tag "$TAG" "$TAG-amd64" "$TAG-arm64"
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
