import unittest
from typing import Any

import torch
from edgewise_workers import hooks
from edgewise_workers.frontends import host_export
from edgewise_workers.frontends.export_contract import Contract
from edgewise_workers.frontends.export_plan import reasoning, shapes_source
from edgewise_workers.frontends.host import Unit
from edgewise_workers.loading import built_in
from edgewise_workers.runtime.protocol import Case
from edgewise_workers.runtime.search_space import choices_of
from samples import SOURCES, floats, own_target, torch_case

SIZES = ([], [1, 2], [1, 2, 3], [1])


def plan(case: Case, **options: str) -> list[Unit]:
    return host_export.plan(built_in("target_export", SOURCES, options), case, False)


def runs_of(units: list[Unit]) -> list[list[int]]:
    return [list(unit.runs) for unit in units]


def contract_of(function: Any, *example: torch.Tensor, oblivious: bool = True) -> Contract:
    model = type("Model", (torch.nn.Module,), {"forward": lambda _, *given: function(*given)})()
    shapes = (tuple({0: torch.export.Dim.AUTO} for _ in example),)
    with reasoning(oblivious):
        return Contract(torch.export.export(model, example, dynamic_shapes=shapes), oblivious)


class Plans(unittest.TestCase):
    def test_one_export_serves_sizes_of_0_and_1(self) -> None:
        [unit] = plan(torch_case("return -x0", "n", *SIZES))
        self.assertEqual((unit.runs, unit.detail.example), ([0, 1, 2, 3], 1))

    def test_guarded_sizes_of_0_and_1_get_exports_of_their_own(self) -> None:
        units = plan(torch_case("return -x0", "n", *SIZES), export_sizes="guarded")
        self.assertEqual(runs_of(units), [[0], [1, 2], [3]])

    def test_an_ordinary_export_is_preferred(self) -> None:
        [unit] = plan(torch_case("return -x0", "n", [1, 2], [1, 2, 3]))
        self.assertFalse(unit.detail.oblivious)

    def test_a_size_of_1_that_changes_the_rank_is_exported_again(self) -> None:
        units = plan(torch_case("return x0.squeeze()", "n", *SIZES))
        self.assertEqual(runs_of(units), [[0, 1, 2], [3]])

    def test_each_way_to_declare_a_size(self) -> None:
        case = torch_case("return -x0", "n", [1, 2], [1, 2, 3])
        ways = {"ranges": "Dim('n', min=2, max=3)", "auto": "Dim.AUTO", "dynamic": "Dim.DYNAMIC"}
        for way, text in ways.items():
            self.assertEqual(shapes_source(plan(case, export_dims=way)), f"[{{0: {text}}}]")

    def test_fixed_sizes_get_an_export_for_each_set(self) -> None:
        units = plan(torch_case("return -x0", "n", *SIZES, [3, 4]), export_dims="fixed")
        self.assertEqual(runs_of(units), [[0], [1, 4], [2], [3]])
        self.assertEqual(shapes_source(units), "None")

    def test_a_campaign_leaves_a_default_of_the_target_alone(self) -> None:
        target = own_target("export", HOST_DEFAULTS={"export_dims": "fixed"})
        self.assertNotIn("export_dims", [each["key"] for each in choices_of(target)])
        varied = target.with_settings({"export_dims": "auto"})
        self.assertEqual(varied.host_options["export_dims"], "fixed")

    def test_a_target_that_plans_memory_gets_the_most_that_a_size_is(self) -> None:
        target = own_target("export", NEEDS_BOUNDS=True).with_settings({"export_dims": "auto"})
        [unit] = host_export.plan(target, torch_case("return -x0", "n", [1, 2], [1, 2, 3]), False)
        [span] = unit.detail.program.range_constraints.values()
        self.assertEqual(span.upper, 3)

    def test_running_statistics_count_as_written(self) -> None:
        program = "return torch.nn.functional.batch_norm(torch.eye(2), x0, x0 + 1, training=True)"
        self.assertEqual(host_export.written_inputs(torch_case(program, 2, [3, 4])), [0])

    def test_a_pack_has_a_module_for_each_kind_of_export_and_counts_its_units(self) -> None:
        cases = [
            torch_case("return x0.squeeze()", "n", *SIZES[1:]),
            torch_case("return x0", 1, [5]),
        ]
        units = [*plan(torch_case("return -x0", "n", *SIZES)), *plan(cases[0]), *plan(cases[1])]
        target = built_in("target_export", SOURCES, {})
        with hooks.muted():
            hooks.LISTENER.together = [0, 1, 1, 2]
            results = host_export.build(target, units)(1)
            counts = {slot: effort.compiles for slot, effort in hooks.LISTENER.efforts.items()}
        self.assertEqual(counts, {0: 1, 1: 2, 2: 1})
        self.assertEqual(
            [results[at].outputs for at in (0, 1, 3)],
            [[floats(-1, -2)], [floats(1, 2, 3)], [floats(5)]],
        )


class Contracts(unittest.TestCase):
    def test_an_ordinary_export_admits_no_size_below_2(self) -> None:
        contract = contract_of(torch.neg, torch.ones(3), oblivious=False)
        admitted = [contract.admits([torch.ones(size)]) for size in range(4)]
        self.assertEqual(admitted, [False, False, True, True])

    def test_other_strides_are_not_admitted(self) -> None:
        contract = contract_of(torch.neg, torch.ones(3, 2))
        self.assertTrue(contract.admits([torch.ones(4, 2)]))
        self.assertFalse(contract.admits([torch.ones(2, 4).t()]))

    def test_a_size_that_comes_to_broadcast_is_not_admitted(self) -> None:
        for function in (torch.add, lambda x, y: x.clone().copy_(y)):
            contract = contract_of(function, torch.ones(3), torch.ones(3))
            self.assertTrue(contract.admits([torch.ones(1), torch.ones(1)]))
            self.assertFalse(contract.admits([torch.ones(4), torch.ones(1)]))

    def test_a_copy_that_has_become_a_view_is_not_admitted(self) -> None:
        contract = contract_of(lambda x: x.t().contiguous().add_(1), torch.ones(3, 2))
        self.assertTrue(contract.admits([torch.ones(4, 2)]))
        self.assertFalse(contract.admits([torch.ones(1, 2)]))


class Options(unittest.TestCase):
    def test_a_file_gets_only_the_options_that_it_declares(self) -> None:
        target = own_target("export", {"export_dims": "auto"}, OPTIONS={"level": "1"})
        varied = target.with_settings({"export_sizes": "guarded", "export_dims": "dynamic"})
        self.assertEqual(varied.options, {"level": "1"})
        self.assertEqual(varied.host_options, {"export_dims": "auto", "export_sizes": "guarded"})
        self.assertEqual({each["key"] for each in choices_of(target)}, {"export_sizes"})

    def test_a_file_keeps_its_own_option_of_the_same_name(self) -> None:
        target = own_target("export", OPTIONS={"export_dims": "all"})
        self.assertEqual(target.options, {"export_dims": "all"})
        self.assertEqual(target.host_options["export_dims"], "ranges")

    def test_a_layer_exports_as_its_target_does(self) -> None:
        layer = built_in("target_export", SOURCES, {"decompose": "yes"})
        layer.inherit(own_target("export", {"export_dims": "auto"}))
        self.assertEqual(
            (layer.options["decompose"], layer.host_options["export_dims"]), ("yes", "auto")
        )
