from ..module_utils.oci.parts.load_balancers import OPERATION
from ..plugin_utils.actions import ModuleAction


class ActionModule(ModuleAction):
    operation = OPERATION
