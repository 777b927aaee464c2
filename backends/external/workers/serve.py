"""The worker's loop: passes requests to one target, through the host for what that takes."""

from __future__ import annotations

import gc
import os
import traceback
from collections.abc import Mapping, Sequence
from typing import Any

from .frontends.host import Runner, Unit, host_of
from .hooks import LISTENER
from .loading import load_layers
from .localize.culprit import Localization, localize
from .reproducer.difference import read_difference
from .reproducer.script import Failure, Script
from .reproducer.trial import tried
from .runtime import crashes, gpu, zygote
from .runtime.blame import describe
from .runtime.protocol import VERSION, Case, Channel, Result, TargetError, read_case, read_wanted
from .runtime.search_space import choices_of, rewrites_of
from .runtime.target import RefusalError, Target, choose_options
from .runtime.workspace import Workspace

# A compile makes millions, and most of them die without a collection.
OBJECTS_BETWEEN_COLLECTIONS = 100_000


class Session:
    def __init__(self, channel: Channel, sources: Mapping[str, str], start: dict[str, Any]) -> None:
        self.channel = channel
        self.sources = sources
        self.workspace = Workspace(start["workspace"])
        self.layers = load_layers(sources, start)
        self.target = self.layers[start["name"]]
        self.runners: dict[tuple[int, int], tuple[Runner, int]] = {}  # by slot and run
        self.results: dict[tuple[int, int], Result] = {}  # of a module of several cases
        self.is_pack = False

    def send_ready(self) -> bool:
        """Returns whether workers will be forked from this process."""
        rewrites, choices = rewrites_of(self.target), choices_of(self.target)
        version, forks = self.target.version(), zygote.can_fork()
        self.channel.send(
            "ready",
            protocol=VERSION,
            version=version,
            forks=forks,
            source=host_of(self.target).SOURCE,
            aliases=self.target.takes_aliases,
            layers=list(self.layers),
            pack=int(self.target.setting("PACK", 1)),
            rewrites=rewrites,
            settings=choices,
        )
        return forks

    def target_for(self, case: Case, layer: str = "") -> Target:
        try:
            choose_options(self.target.setting("OPTIONS", {}), case.settings)
        except RefusalError as error:
            raise TargetError("internal", f"in the settings of the case: {error}") from error
        return (self.layers[layer] if layer else self.target).with_settings(case.settings)

    def compile_alone(self, target: Target, case: Case) -> None:
        host = host_of(target)
        for unit in host.plan(target, case, False):
            runner = host.build(target, [unit])
            self.runners.update({(0, run): (runner, step) for step, run in enumerate(unit.runs)})

    def screen(self, target: Target, cases: Mapping[int, Case]) -> bool:
        """Returns whether the host has a quicker way to compile these cases, and has taken it."""
        screen = getattr(host_of(target), "screen", None)
        runners = screen(target, cases) if screen and LISTENER.may_screen else None
        for slot, runner in (runners or {}).items():
            for run in range(len(cases[slot].runs)):
                self.runners[slot, run] = runner, run
            self.tell_effort(slot)  # now, since a crash in a run would lose it
        return runners is not None

    def drop(self, slot: int, error: TargetError) -> None:
        self.tell_effort(slot)
        self.channel.send_failure(error.verdict, str(error), "dropped", slot=slot)

    def plan_each(self, target: Target, cases: Mapping[int, Case]) -> list[tuple[int, Unit]]:
        """One bad case would fail the whole pack, so each is first taken as far as is cheap."""
        units: list[tuple[int, Unit]] = []
        for slot, case in cases.items():
            LISTENER.slot = slot
            try:
                units += [(slot, unit) for unit in host_of(target).plan(target, case, True)]
            except TargetError as error:
                if gpu.fault():  # no further case could run
                    raise
                self.drop(slot, error)
        LISTENER.slot = None
        return units

    def compile_module(self, target: Target, cases: Mapping[int, Case]) -> None:
        units = self.plan_each(target, cases)
        if not units:
            return
        LISTENER.together = [slot for slot, _ in units]
        runner = host_of(target).build(target, [unit for _, unit in units])
        for step in range(max(len(unit.runs) for _, unit in units)):
            for (slot, unit), result in zip(units, runner(step), strict=True):
                self.results.setdefault((slot, unit.run_at(step)), result)
        if LISTENER.fallback:  # edgewise splits the pack, and so finds the cases that it is about
            raise TargetError("unsupported", LISTENER.fallback)

    def compile_pack(self, cases: Sequence[Case]) -> None:
        """The cases that have the same settings become one module."""
        groups: dict[Target, dict[int, Case]] = {}
        for slot, case in enumerate(cases):
            groups.setdefault(self.target_for(case), {})[slot] = case
        for target, group in groups.items():
            if not self.screen(target, group):
                self.compile_module(target, group)

    def compile(self, request: dict[str, Any], payload: bytes) -> None:
        self.runners, self.results, self.is_pack = {}, {}, request["pack"]
        LISTENER.fallback = ""
        LISTENER.slot, LISTENER.wants_texts = None, request["texts"]
        LISTENER.wants_rewrites, LISTENER.may_screen = request["rewrites"], request["screen"]
        if self.workspace.needs_replacing():
            self.channel.send("retiring")
        cases = [read_case(each, payload) for each in request["cases"]]
        if self.is_pack:
            self.compile_pack(cases)
        else:
            target = self.target_for(cases[0], request["layer"])
            if not self.screen(target, {0: cases[0]}):
                self.compile_alone(target, cases[0])
        self.channel.send("compiled")

    def tell_effort(self, slot: int) -> None:
        if effort := LISTENER.efforts.get(slot):
            self.channel.hold(
                "effort",
                slot=slot,
                rewrites=sorted(effort.rewrites),
                compiles=effort.compiles,
                screened=effort.screened,
                apart=effort.apart,
            )

    def run(self, slot: int, run: int) -> Result:
        if (slot, run) in self.results:
            return self.results[slot, run]
        runner, step = self.runners[slot, run]
        return runner(step)[0]

    def send_results(self, slot: int, count: int) -> None:
        if self.is_pack:
            LISTENER.slot, LISTENER.fallback = slot, ""
        for run in range(count):
            result = self.run(slot, run)
            if run == count - 1:
                self.tell_effort(slot)
                if LISTENER.fallback:
                    self.channel.send_failure("unsupported", LISTENER.fallback, "fallback")
            self.channel.send_result(result)

    def reproduce(self, request: dict[str, Any], payload: bytes) -> None:
        wanted = [read_wanted(run, payload) for run in request["wanted"]]
        case = read_case(request["cases"][0], payload)
        target = self.target_for(case)
        difference = read_difference(request["difference"], case)
        failure = Failure(request["verdict"], request["message"], difference, request["timeout"])

        def write(may_quote: bool) -> Script:
            script = Script(self.sources, target, wanted, failure, may_quote)
            host_of(target).write_script(target, case, script)
            return script

        files, facts = tried(write) if request["export"] else (write(True).all_files(False), {})
        for name, contents in files.items():
            self.channel.send("file", contents, name=name)
        self.channel.send("reproduced", b"", **facts)

    def answer(self, request: dict[str, Any], payload: bytes) -> None:
        LISTENER.phase, LISTENER.announced_slot = request["type"], None
        if request["type"] != "run":
            LISTENER.wants_rewrites = LISTENER.may_screen = False
            LISTENER.efforts, LISTENER.together = {}, [0]
        if request["type"] == "compile":
            self.compile(request, payload)
        elif request["type"] == "run":
            self.send_results(request["slot"], request["count"])
        elif request["type"] == "inquire":
            case = read_case(request["cases"][0], payload)
            target = self.target_for(case)
            localize(Localization(target, case, request["verdict"], request["message"]))
            self.channel.send("inquired")
        elif request["type"] == "renew":
            self.channel.send("renewed")
            zygote.exit_to_be_replaced()
        elif request["type"] == "reproduce":
            self.reproduce(request, payload)
        else:
            raise ValueError(f"unknown request {request['type']!r}")


def serve(descriptor: int, sources: Mapping[str, str], start: dict[str, Any]) -> None:
    channel = Channel(descriptor)
    LISTENER.send = channel.send
    try:
        session = Session(channel, sources, start)
        forks = session.send_ready()
    except RefusalError as error:
        channel.send("refusal", message=str(error))
        return
    except Exception as error:
        channel.send_failure("internal", describe(error))
        return
    crashes.report_to(channel, session.workspace.folder)
    gc.freeze()  # or every full collection would walk all that was imported
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    if forks:
        zygote.fork_workers()
    while message := channel.receive():
        try:
            session.answer(*message)
        except TargetError as error:
            if not session.is_pack or LISTENER.slot is not None:
                session.tell_effort(LISTENER.slot or 0)
            if gpu.fault():
                channel.hold("retiring")
            channel.send_failure(error.verdict, str(error))
        except Exception as error:
            trace = traceback.format_exc()
            channel.send_failure("internal", f"the worker failed: {error!r}\n{trace}")
    os._exit(0)  # large libraries take seconds to shut down
