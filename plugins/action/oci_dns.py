from ..module_utils.oci.parts.dns import OPERATION
from ..plugin_utils.actions import ModuleAction


class ActionModule(ModuleAction):
    operation = OPERATION
