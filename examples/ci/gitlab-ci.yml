# Builds a project against the newest patch of each CUDA minor. Copy it to .gitlab-ci.yml, and set the
# CI variable CUDAREDIST to what pip should install: a wheel, or git+ and the URL of a CUDARedist repository.
stages: [plan, build]

plan:
  stage: plan
  image: debian:12
  script:
    - apt-get update && apt-get install -y cmake g++ git make python3-venv libfmt-dev nlohmann-json3-dev libcli11-dev
    - python3 -m venv /opt/tools
    - /opt/tools/bin/pip wheel --wheel-dir wheel "$CUDAREDIST"
    - /opt/tools/bin/pip install wheel/*.whl
    - /opt/tools/bin/cudaredist matrix --cuda '12.4...<14' --components nvcc --format gitlab > jobs.yml
    - |
      cat >> jobs.yml <<'END'
      build:
        extends: .cuda-matrix
        image: debian:12
        needs:
          - pipeline: $PARENT_PIPELINE
            job: plan
        variables:
          CUDARedist_CACHE_DIR: $CI_PROJECT_DIR/.cudaredist
          # The runner would make the cache writable by all, and CUDARedist would not trust it.
          FF_DISABLE_UMASK_FOR_DOCKER_EXECUTOR: "true"
        cache:
          key: $CACHE_KEY
          paths: [.cudaredist]
        script:
          - apt-get update && apt-get install -y cmake g++ make python3-venv
          - python3 -m venv /opt/tools && /opt/tools/bin/pip install wheel/*.whl
          - PATH=/opt/tools/bin:$PATH cmake -B build $CMAKE_ARGS
          - cmake --build build --parallel
      END
  artifacts:
    paths: [jobs.yml, wheel]

build:
  stage: build
  variables:
    PARENT_PIPELINE: $CI_PIPELINE_ID
  trigger:
    strategy: depend
    include:
      - artifact: jobs.yml
        job: plan
