# A last job that says what failed in the pipeline. docs/ci.md shows how to include it.
spec:
  inputs:
    repository:
      description: The address of Faultline's repository on GitHub, for its releases
    version:
      default: 0.1.0
---
faultline:
  stage: .post
  image: alpine:3
  rules:
    - when: always
  allow_failure: true
  inherit:
    default: false
  dependencies: []
  variables:
    FAULTLINE_VERSION: $[[ inputs.version ]]
    FAULTLINE_RELEASES: $[[ inputs.repository ]]/releases
  before_script:
    - apk add --quiet bash curl jq
  script:
    - |
      name=faultline-$FAULTLINE_VERSION-$(uname -m)-unknown-linux-musl
      folder=$(mktemp -d)
      for file in "$name.tar.gz" SHA256SUMS; do
        curl --fail --silent --show-error --location --retry 3 --output "$folder/$file" \
          "$FAULTLINE_RELEASES/download/v$FAULTLINE_VERSION/$file"
      done
      (cd "$folder" && grep -F "$name.tar.gz" SHA256SUMS | sha256sum -c && tar -xzf "$name.tar.gz") || exit 1
      PATH=$folder/$name:$PATH "$folder/$name/ci/gitlab"
  artifacts:
    when: always
    expose_as: Faultline
    paths: [faultline.html]
    reports:
      codequality: faultline-code-quality.json
