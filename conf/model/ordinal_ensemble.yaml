name: ordinal_ensemble
_target_: urbanlab.models.ordinal_ensemble.OrdinalEnsemble
scaling: minmax  # it takes its own logarithms from there
folds: 4  # each of its eight kinds of member is trained this often, each time without some places
width: 32  # these three are for 1,500 training rows, and grow with the table
steps: 500
batch_size: 128
lr: 0.01
weight_decay: 1.0  # multiplies each kind's own
