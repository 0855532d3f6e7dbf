"""Holds the lab's stand-in for IAM's policy simulator to the evaluator."""

from tests.iam.evaluator import Question, decisions

NAMES = {"allowed": "Allowed", "implicitDeny": "ImplicitlyDenied", "explicitDeny": "ExplicitlyDenied"}


def disagreements(lab, statements, params):
    """About one simulation for a principal who has these statements. An ARN that is not of the action's form is one."""
    context = {one["ContextKeyName"]: one["ContextKeyValues"][0] for one in params.get("ContextEntries", [])}
    said = [
        (result["EvalActionName"], one.get("EvalResourceName"), NAMES[one["EvalResourceDecision"]])
        for result in lab.client("iam").simulate_principal_policy(**params)["EvaluationResults"]
        for one in result.get("ResourceSpecificResults") or [{"EvalResourceDecision": result["EvalDecision"]}]
    ]
    questions = [
        Question(params["PolicySourceArn"], action, {arn: {}} if arn else {}, context, anywhere=True)
        for action, arn, _ in said
    ]
    return [
        (action, arn, decision, answer)
        for (action, arn, decision), answer in zip(said, decisions(statements, questions), strict=True)
        if decision != answer.get(arn or next(iter(answer)))
    ]
