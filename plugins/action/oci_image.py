from ..module_utils.oci.parts.image import OPERATION
from ..plugin_utils.actions import ModuleAction


class ActionModule(ModuleAction):
    operation = OPERATION
