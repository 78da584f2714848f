"""Whole commands at their defaults: the classifier, the judge, the generator, the classifier again with
generated rows, five more fits to compare with, and the report. Two processes share the fits, and the peak
memory is that of the larger. The published generator is timed for ten epochs on the same rows, and scaled to
its least 10,000.
"""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import Timing, real_data, run_anew, run_verb
from benchmarks.inputs.simulated_tables import simulated_places
from urbanlab.core.files import read_json

TIMED_EPOCHS, PUBLISHED_EPOCHS = 10, 10_000
BARE = "baselines=[]", "gan_train=false"


def measure() -> Iterator[Timing]:
    data = ["data=county10", "data.source=xu2023", f"data.root={real_data() / 'xu2023/published'}"]
    preset = ["experiment=xu2023/dcgan", "split=holdout", f"trainer.max_epochs={TIMED_EPOCHS}"]
    with TemporaryDirectory() as folder:
        simulated_places(200, 30).to_csv(table := Path(folder, "t.csv"), index=False)
        small = "model=mlp", "data=table", f"data.path={table}", "data.target=target", "data.levels=5"
        yield Timing.of("`augment model=mlp`, 200 simulated rows", run_anew("augment", *small))
        yield Timing.of("The same with `baselines=[] gan_train=false`", run_anew("augment", *small, *BARE))
        yield Timing.of(
            "`augment`, real counties", run_verb("augment", *data, f"output_dir={folder}/augment")
        )
        yield Timing.of("The same with `updates=1.5`", run_anew("augment", *data, "updates=1.5"))
        run_verb("train", *preset, *data, f"output_dir={folder}/published")
        ours, published = (
            read_json(Path(folder, stage, "history.json"))["seconds"]
            for stage in ("augment/stages/generator", "published/model")
        )
    scaled = published / TIMED_EPOCHS * PUBLISHED_EPOCHS
    yield Timing("Its generator alone", ours, peer="The published recipe, extrapolated", peer_seconds=scaled)
