"""Answers the benchmark's questions with Polars. Reads a command a line, with tabs between its words."""

import sys
import time

import polars as pl

v1, v2, v3 = pl.col("v1"), pl.col("v2"), pl.col("v3")


def answer(question: str, engine: str, path: str, gaps: bool) -> pl.DataFrame:
    table = pl.scan_csv(path)

    def total(column: pl.Expr) -> pl.Expr:
        # Polars sums no values to 0, and SQL to null.
        return pl.when(column.count() > 0).then(column.sum()).name.keep() if gaps else column.sum()

    def present(column: pl.Expr) -> pl.Expr:
        return column.drop_nulls() if gaps else column

    queries = {
        "q1": lambda: table.group_by("id1").agg(total(v1)),
        "q2": lambda: table.group_by("id1", "id2").agg(total(v1)),
        "q3": lambda: table.group_by("id3").agg(total(v1), v3.mean()),
        "q4": lambda: table.group_by("id4").agg(v1.mean(), v2.mean(), v3.mean()),
        "q5": lambda: table.group_by("id6").agg(total(v1), total(v2), total(v3)),
        "q6": lambda: table.group_by("id4", "id5").agg(median_v3=v3.median(), sd_v3=v3.std()),
        "q7": lambda: table.group_by("id3").agg(range_v1_v2=v1.max() - v2.min()),
        "q8": lambda: table.group_by("id6").agg(largest_v3=present(v3).top_k(2)),
        "q9": lambda: table.group_by("id2", "id4").agg(r2=pl.corr(v1, v2) ** 2),
        "q10": lambda: table.group_by("id1", "id2", "id3", "id4", "id5", "id6").agg(total(v3), n=pl.len()),
        "pivot": lambda: table.group_by("id1", "id4").agg(total(v1)),
        "runs": lambda: table.select(v3, run=(v3 <= v3.shift()).fill_null(False).cum_sum())
        .group_by("run")
        .agg(low=v3.min(), high=v3.max(), n=pl.len())
        .filter(pl.col("n") >= 5)
        .drop("run"),
        "fill": lambda: table.group_by("id3").agg(pl.all().first(ignore_nulls=True)),
    }
    result = queries[question]().collect(engine=engine)
    return result.pivot("id4", index="id1", values="v1") if question == "pivot" else result


def main() -> None:
    print(pl.__version__, flush=True)
    answers: dict[str, pl.DataFrame] = {}
    for line in sys.stdin:
        command, engine, path, *rest = line.rstrip("\n").split("\t")
        if command == "save":
            # top_k promises no order.
            ordered = pl.col(pl.List(pl.Float64)).list.sort(descending=True)
            answers[engine].with_columns(ordered).write_parquet(path, compression="lz4")
            answers.clear()
            print("saved", flush=True)
        else:
            answers.pop(engine, None)
            start = time.perf_counter()
            answers[engine] = answer(command, engine, path, rest == ["true"])
            # Every cell is read.
            answers[engine].select(pl.all().hash().max())
            print(time.perf_counter() - start, flush=True)


main()
