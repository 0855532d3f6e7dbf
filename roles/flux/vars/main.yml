---
__flux_settings: "{{ __groundwork_inputs.settings.flux }}"

__flux_steps:
  plan: "{{ ['objects', 'git', 'controllers'] + (['former'] if __groundwork_state == 'present' else []) }}"
  # Git comes before the cluster, or Flux would put the cluster back.
  apply: >-
    {{ ['objects', 'git'] | select('in', __flux_due)
       + (['former'] if __flux_leaves else []) + (['controllers'] if 'controllers' in __flux_due else []) }}
  # Git comes last, so that no running Flux sees its files go.
  prune: "{{ (['objects'] if __groundwork_state == 'present' else ['controllers', 'objects', 'git']) | select('in', __flux_due) }}"
# The parts for which the plan has changes of this pass.
__flux_due: >-
  {{ __groundwork_plan.changes.flux | selectattr('phase', '==', __groundwork_pass)
     | map(attribute='key') | map('split', '/') | map('first') }}
__flux_results: "{{ [__flux_objects, __flux_git, __flux_controllers] + ([__flux_former] if __flux_leaves else []) }}"
__flux_leaves: "{{ __flux_controllers.former_path | default(none) if __flux_settings.delete_git_manifests else none }}"
# A new commit or a new deploy key is tried at once.
__flux_refresh: >-
  {{ (__flux_objects.changes + __flux_git.changes | default([]) if __groundwork_pass == 'plan' else __groundwork_plan.changes.flux)
     | selectattr('key', 'match', 'git/|objects/Secret/.*/flux-system$') | length > 0 }}

__flux_shared:
  owner: "{{ __flux_settings.owner }}"
  namespace: "{{ __flux_settings.namespace }}"
  state: "{{ __groundwork_state }}"
  phase: "{{ __groundwork_pass }}"
  planned: "{{ none if __groundwork_pass == 'plan' else __groundwork_plan.changes.flux }}"
  adopt: "{{ __groundwork_inputs.run.adopt }}"
  allow_delete: "{{ __groundwork_inputs.run.allow_delete }}"
  hold: "{{ __groundwork_inputs.run.hold }}"
  forget: "{{ __groundwork_inputs.run.forget }}"
  imports: "{{ __groundwork_inputs.run.import_ }}"
  wait_timeout: "{{ __groundwork_inputs.run.wait_timeout }}"
__flux_cluster:
  kubeconfig: "{{ __groundwork_cluster.kubeconfig }}"
  context: "{{ __groundwork_cluster.kube_context }}"
  strip_finalizers: "{{ __groundwork_inputs.run.strip_finalizers }}"
__flux_repository: "{{ lookup('groundwork.platform.secret_input', 'flux', 'git_connection') }}"

__flux_has_earlier_stacks: "{{ __groundwork_planned[0] != 'flux' }}"
__flux_late: >-
  {{ lookup('groundwork.platform.late_inputs', 'flux', __groundwork_so_far if __flux_has_earlier_stacks else {}, __groundwork_pass) }}
__flux_wanted_objects: >-
  {{ __flux_settings | groundwork.platform.flux_objects(lookup('groundwork.platform.secret_input', 'flux', 'secrets') | combine(__flux_late))
     if __groundwork_state == 'present' else {} }}
# aws_eks knows the version that its cluster is about to have.
__flux_wanted_files: >-
  {{ __flux_settings | groundwork.platform.flux_files(__flux_objects.facts | combine(
       {'kubernetes_version': eks_cluster_result.access.version} if __groundwork_inputs.has_own_cluster else {})) }}
