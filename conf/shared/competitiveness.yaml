_target_: urbanlab.data.competitiveness.CompetitivenessDataModule
source: simulated  # or xu2023, the authors' real files
root: null  # a copy of the authors' repository; without one, the files are downloaded once
url: null  # a mirror to download from
