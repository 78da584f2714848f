"""Fit CTGAN or TVAE on a table and draw as many rows, in any Python that has `ctgan` and not urbanlab.

python generator_peers.py PEER FOLDER SEED reads train.csv there, whose column `y` is the class. It writes
drawn.csv, and prints the CPU seconds of the fit.
"""

import sys
import time
from pathlib import Path

import ctgan
import pandas as pd

if __name__ == "__main__":
    folder, model = Path(sys.argv[2]), getattr(ctgan, sys.argv[1])(enable_gpu=False)
    train = pd.read_csv(folder / "train.csv")
    model.set_random_state(int(sys.argv[3]))
    start = time.process_time()
    model.fit(train, discrete_columns=["y"])
    print(time.process_time() - start)
    model.sample(len(train)).to_csv(folder / "drawn.csv", index=False)
