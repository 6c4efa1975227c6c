import pytest


@pytest.fixture
def rig(tmp_path):
    """A ROS node for the test, with a namespace and a ROS_HOME that nothing else uses."""
    from rig import Rig

    with Rig(tmp_path) as made:
        yield made
