"""The learner model's log loss beside Elo's: python -m benchmarks.learner_model"""

import os
from pathlib import Path

from benchmarks.learner_logs import predict_with_elo, read_anki_log, simulate
from review.practice.evaluation import measure_log_loss, predict_in_order, read_log


def main() -> None:
    memory = Path(os.environ["REFERENCE_DATA"]) / "memory"
    logs = {
        "FORGET-SE": read_log(memory / "forget_se.csv"),
        "One person's Anki reviews": read_anki_log(memory / "anki_reviews.csv"),
        "Simulated: skills grow and fade": simulate(1, learns=True),
        "Simulated: nobody changes": simulate(1, learns=False),
    }
    print("| Log | Rows | Elo | Slopewise | Ratio |\n|---|--:|--:|--:|--:|")
    for name, rows in logs.items():
        elo = measure_log_loss(rows, predict_with_elo(rows))
        ours = measure_log_loss(rows, predict_in_order(rows))
        print(f"| {name} | {len(rows):,} | {elo:.4f} | {ours:.4f} | {ours / elo:.3f} |")


if __name__ == "__main__":
    main()
