"""A tenancy that holds much of other people's."""

from tests.crowd import calls, crowd_oci, crowd_oci_elsewhere


def test_what_others_have_costs_no_request_but_a_page_of_our_own_compartment(built, lab):
    lab.configure(page_size=20)
    built.assert_settled()
    alone = calls(lab.requests)
    crowd_oci_elsewhere(lab, 250)
    crowd_oci(lab, 250)
    built.assert_settled()
    assert calls(lab.requests) - alone == {"ListVcns": 2, "ListNetworkSecurityGroups": 2}


def test_a_plan_sends_no_request_twice(built, lab):
    built.assert_settled()
    asked = [(one.path, str(one.query)) for one in lab.requests]
    assert len(asked) == len(set(asked)) > 30
