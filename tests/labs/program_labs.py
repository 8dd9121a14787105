"""Labs 5 to 8, which change the program."""

from collections.abc import Callable

from tests.labs.answers import Answers, Lines, near, ratio
from tests.labs.session import Point, Session
from tests.validation.markdown import table

HALTED = "thread_cycles.halted"


def sharing_work(session: Session) -> Answers:
    sizes, latencies = session.sweep("split"), session.sweep("latency")
    tms = [int(count) for count in sizes.values(0)]
    orders = {"atomicinc": "row-major", "static split": "static"}
    dynamic, static = ({n: sizes.at(n, order) for n in tms} for order in orders.values())
    slowdown = {int(cycles): ratio(latencies.at(cycles, "row-major"),
                                   latencies.at(cycles, "static"))
                for cycles in latencies.values(0)}

    def cells(point: Point) -> list[str]:
        return [f"{point['cycles']:,.0f}", f"{point.percent(HALTED):.1f}%"]

    return Answers(
        {"split": table(
            ["TMs", "`atomicinc`: cycles", "halted", "Static: cycles", "halted", "Static takes"],
            ([n, *cells(dynamic[n]), *cells(static[n]), f"{ratio(static[n], dynamic[n]):.2f} x"]
             for n in tms))},
        [Lines("TMs (pathtracer)", "Speed-up over atomicinc on one TM",
               {name: [(n, ratio(dynamic[1], sizes.at(n, order))) for n in tms]
                for name, order in orders.items()},
               x_base=None, guides={"ideal": [(n, n) for n in tms]}),
         Lines("Latency of the global registers (spheres)", "Thousands of cycles",
               {name: [(n, latencies.at(n, order)["cycles"] / 1000) for n in slowdown]
                for name, order in orders.items()}, x_base=None)],
        {"within 1% of the same instructions": all(
            near(ratio(static[n], dynamic[n], "instructions"), 1, 0.01) for n in tms),
         "twice as long on one TM": near(ratio(static[1], dynamic[1]), 2),
         "nearly three times on 16": 2.5 < ratio(static[16], dynamic[16]) < 3,
         "half of all thread-cycles are halted": near(static[1].percent(HALTED), 50),
         "a few percent at 16 TMs": 2 < dynamic[16].percent(HALTED) < 7,
         "costs only a tenth more": near(1 / slowdown[4], 1.1, 0.04),
         "between 50 and 200 cycles": slowdown[50] < 1 < slowdown[200]})


def pixel_order(session: Session) -> Answers:
    near_l2, far = session.sweep("orders"), session.sweep("far")
    sizes, orders = near_l2.values(0), near_l2.values(1)
    small = {order: near_l2.at("8KiB", order) for order in orders}
    hits = {order: [near_l2.at(size, order)["l1.hit_rate"] for size in sizes] for order in orders}

    def miss_rate(order: str) -> float:
        return 1 - small[order]["l1.hit_rate"]

    def row(order: str) -> list[str]:
        point = small[order]
        return [order, f"{point['l1.hit_rate']:.1%}", f"{point['l2.loads']:,.0f}",
                f"{point['instructions']:,.0f}", f"{point['cycles']:,.0f}",
                f"{far.at(order)['cycles']:,.0f}"]

    return Answers(
        {"orders": table(["Order, with 8 KiB", "L1 hits", "L2 loads", "Instructions", "Cycles",
                          "Cycles with no L2"], map(row, orders))},
        [Lines("L1 size, KiB", "L1 misses, % of loads",
               {order: [(int(size.removesuffix("KiB")), 100 * (1 - rate))
                        for size, rate in zip(sizes, hits[order])] for order in orders})],
        {"Tiles hit most at every size": all(
            tiled >= other for order in orders for tiled, other in zip(hits["tiled"], hits[order])),
         "more than four times the cache":
             1 - near_l2.at("32KiB", "frameless")["l1.hit_rate"] > miss_rate("tiled"),
         "two and a half times as often": near(
             miss_rate("frameless") / miss_rate("tiled"), 2.5, 0.1),
         "within 5% of each other": all(
             ratio(first, second) < 1.05 for first in small.values() for second in small.values()),
         "Tiles and rows are in fact level":
             near(ratio(small["tiled"], small["row-major"]), 1, 0.01),
         "1% more instructions": near(
             ratio(small["tiled"], small["row-major"], "instructions"), 1.01, 0.005),
         "tiles win": min(orders, key=lambda order: far.at(order)["cycles"]) == "tiled",
         "about 30% longer": near(ratio(far.at("frameless"), far.at("tiled")), 1.3, 0.06)})


def shadow_acne(session: Session) -> Answers:
    sweep = session.sweep("epsilon")
    scales, epsilons = sweep.values(0), sweep.values(1)

    def counts(scale: str, epsilon: str) -> list[int]:
        point = sweep.at(scale, epsilon)
        return [int(point[f"counters.falsely_{kind}"]) for kind in ("dark", "lit")]

    exact = {scale: [e for e in epsilons if counts(scale, e) == [0, 0]] for scale in scales}
    rays = sweep.points[0]["counters.shadow_rays"]
    return Answers(
        {"errors": table(
            ["Epsilon", "Scale 1: falsely dark", "falsely lit", "Scale 1000: falsely dark",
             "falsely lit"],
            ([epsilon, *(f"{count:,}" for scale in scales for count in counts(scale, epsilon))]
             for epsilon in epsilons))},
        [Lines("Epsilon", "Wrong pixels",
               {f"scale {scale}": [(float(e), sum(counts(scale, e))) for e in epsilons]
                for scale in scales}, x_base=10, y_scale="symlog")],
        {"more than half of the shadow rays": counts("1", "1e-7")[0] > rays / 2,
         "1e-4 and 1e-3 get every pixel right": exact["1"] == ["1e-4", "1e-3"],
         "the window is 0.1 to 1": exact["1000"] == ["0.1", "1"],
         "No one value serves both": not set(exact["1"]) & set(exact["1000"])},
        ["acne.png", "clean.png", "floating.png"])


def passing_arguments(session: Session) -> Answers:
    sweep = session.sweep("passing")
    words = [int(count) for count in sweep.values(2)]
    ways = {"called, by value": (0, 1), "called, by reference": (0, 0),
            "inlined, by value": (1, 1), "inlined, by reference": (1, 0)}
    runs = {name: {n: sweep.at(*way, n) for n in words} for name, way in ways.items()}
    value, reference, inlined_value, inlined_reference = runs.values()
    copying = session.record("value.json")
    memcpy = sum(function["thread_cycles"] for function in copying["profile"]["functions"]
                 if function["name"] == "memcpy")
    return Answers(
        {"profiles": session.printed("compare", "Thread-cycles by line", "By function", lines=2),
         "ways": table(
            ["", "8 words: cycles", "instructions", "64 words: cycles", "instructions",
             "issue rate"],
            ([name, *(f"{run[n][column]:,.0f}" for n in (8, 64)
                      for column in ("cycles", "instructions")), f"{run[64]['issue_rate']:.1%}"]
             for name, run in runs.items()))},
        [Lines("Words in an object", "Thousands of cycles",
               {name: [(n, point["cycles"] / 1000) for n, point in run.items()]
                for name, run in runs.items()}, x_base=None)],
        {"A reference costs the same at any size": near(ratio(reference[64], reference[8]), 1, .02),
         "about 15% more": near(ratio(value[8], reference[8]), 1.15, 0.06),
         "more than five times as long": ratio(value[64], reference[64]) > 5,
         "the same number of instructions": all(
             ratio(inlined_value[n], inlined_reference[n], "instructions") == 1 for n in words),
         "saves a fifth": near(ratio(inlined_reference[8], reference[8]), 0.8, 0.06),
         "four fifths of the run are in `memcpy`":
             near(memcpy / (copying["cycles"] * copying["threads"]), 0.8),
         "The slowest version has the best issue rate": all(
             value[64]["issue_rate"] >= run[64]["issue_rate"] for run in runs.values())})


LABS: dict[str, Callable[[Session], Answers]] = {
    "5-sharing-work": sharing_work, "6-pixel-order": pixel_order, "7-shadow-acne": shadow_acne,
    "8-passing-arguments": passing_arguments}
