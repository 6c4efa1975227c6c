# The controller manager's side of torque output. The wheels need an effort command interface, and
# position and velocity state interfaces. config/robots/ros2_control_effort.yaml is the other side.
controller_manager:
  ros__parameters:
    update_rate: 100  # Hz; joint_states comes at this rate, and so do the torques
    joint_state_broadcaster:
      type: joint_state_broadcaster/JointStateBroadcaster
    wheel_effort_controller:
      type: forward_command_controller/ForwardCommandController

wheel_effort_controller:
  ros__parameters:
    joints: [left_wheel_joint, right_wheel_joint]  # in this order
    interface_name: effort
