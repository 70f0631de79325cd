"""Takes a few steps of GRPO with TRL, on a CPU, from the model that `fine_tune.py` made.

    python examples/fine_tune/grpo.py OUT/SmolLM2-135M-tuned OUT/grpo

Each step tries one instance four times in the real app, and the checker gives the rewards.
"""

import sys

from trl import GRPOTrainer

from practonaut.gym.trl import dataset, environments, grpo_config

model, out = sys.argv[1:]
instances = dataset(["excalidraw/connect", "excalidraw/rename-frame"])
config = grpo_config(
    output_dir=out,
    max_steps=4,
    # GRPO learns where the tries at one instance differ. At 1, that model passes nearly always.
    temperature=1.4,
    num_generations=4,
    per_device_train_batch_size=4,
    # The rest keeps it small enough for a CPU. That model's chat template shortens the replies.
    max_completion_length=200,
    use_cpu=True,
    bf16=False,
    gradient_checkpointing=False,
    logging_steps=1,
    save_strategy="no",
    report_to="none",
)
trainer = GRPOTrainer(
    model, args=config, train_dataset=instances, environment_factory=environments(instances)
)
trainer.train()
trainer.save_state()
