name: wandb
project: urbanlab
entity: null
group: null  # by default the sweep's folder
offline: false  # it is also offline where there is no login or no network
upload_rows: false  # also upload predictions.csv and generated.csv
