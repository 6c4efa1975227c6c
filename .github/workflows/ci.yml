name: CI

on: [push, pull_request]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  colcon:
    strategy:
      fail-fast: false
      matrix:
        distro: [humble, jazzy, kilted]
    runs-on: ubuntu-24.04
    container: ros:${{ matrix.distro }}
    timeout-minutes: 45
    env:
      DEBIAN_FRONTEND: noninteractive
      ROS_AUTOMATIC_DISCOVERY_RANGE: LOCALHOST
      ROS_LOCALHOST_ONLY: ${{ matrix.distro == 'humble' && '1' || '0' }}
    steps:
      - uses: actions/checkout@v5
        with:
          path: src/robot_neurocontrol
      - name: Install dependencies
        run: |
          apt-get update
          # The image's ROS packages must be of the same release as those about to be added.
          apt-get upgrade -y
          rosdep update --rosdistro "$ROS_DISTRO"
          rosdep install -y --from-paths src --ignore-src --rosdistro "$ROS_DISTRO"
          apt-get install -y "ros-$ROS_DISTRO-nav2-msgs"
      - name: Build
        run: |
          # shellcheck source=/dev/null
          source "/opt/ros/$ROS_DISTRO/setup.bash"
          colcon build --event-handlers console_direct+
      - name: Check that the launch, tf and Nav2 tests will not skip
        run: |
          source install/setup.bash
          python3 -c 'import launch, launch_ros, nav2_msgs.action, tf2_ros, xacro'
          ros2 pkg prefix robot_state_publisher
      - name: Test
        run: |
          source install/setup.bash
          colcon test --python-testing pytest --event-handlers console_direct+ --return-code-on-test-failure
          # colcon also succeeds when every test was skipped or none was found.
          colcon test-result --all | awk '{ print } /^Summary:/ { ran = $2 - $8 } END { exit ran < 1 }'

  pip:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: bash .ci/run
