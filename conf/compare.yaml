# Which of these models is really better?
#   urbanlab compare runs=outputs/<sweep>
#   urbanlab compare 'runs=[outputs/<run>,outputs/<another run>]' score=macro_f1
runs: null  # a sweep's folder, or a list of run and sweep folders; null runs a simulated example
score: null  # any test score of metrics.json; by default the one that the runs are judged by
seed: 0  # not used: the draws are fixed
