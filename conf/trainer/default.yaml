accelerator: auto  # a CUDA GPU if there is one; or cpu, gpu, mps
devices: 1  # a count, a list of GPUs, or auto for all; several imply DDP
num_nodes: 1
strategy: auto
precision: auto  # bf16-mixed where the model and the hardware gain by it, else 32-true
max_epochs: null  # by default the model's own recipe decides
max_steps: -1
limit_train_batches: null
gradient_clip_val: null  # for classifiers; the GANs and the SOFM take their own steps
deterministic: null  # any other argument of Lightning's Trainer: +trainer.<name>=<value>
