name: standards
_target_: urbanlab.data.standards.StandardsDataModule
indicators: null  # an indicator system with standards; by default China's classes of river water
rows: 200  # drawn inside each grade
scale: true  # give the model each value's position among its limits; false gives it the value
seed: 0  # varies the draws
