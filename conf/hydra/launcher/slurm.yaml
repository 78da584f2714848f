# A sweep as a job array. Set these as hydra.launcher.<name>=<value>.
defaults:
  - submitit_slurm

submitit_folder: ${hydra.sweep.dir}/slurm/%j
name: urbanlab
partition: null
gpus_per_node: null
nodes: 1
tasks_per_node: 1
cpus_per_task: 2
timeout_min: 60
signal_delay_s: 30
max_num_timeout: 100  # a job that runs out of time is requeued this often, and goes on from its checkpoint
