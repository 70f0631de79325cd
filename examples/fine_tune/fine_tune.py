"""Benches a small model, fine-tunes it on the oracle's runs, and benches it again, on a CPU.

    pip install ".[trl]"
    python examples/fine_tune/fine_tune.py OUT

The benches are on five tasks of the library. The training runs are on copies of those tasks with
other labels, so the model meets no label in a bench that it has been trained on.
"""

import json
import random
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from shutil import copytree

import torch
from datasets import load_dataset
from transformers import AutoModelForCausalLM, AutoTokenizer
from trl import SFTConfig, SFTTrainer
from trl.chat_template_utils import add_response_schema, qwen2_5_chat_template

from practonaut.worlds.library import LIBRARY

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
UNTUNED = "SmolLM2-135M-Instruct"
TUNED = "SmolLM2-135M-tuned"
TASKS = [
    "excalidraw/connect",
    "excalidraw/recolor",
    "excalidraw/remove-step",
    "excalidraw/rename-frame",
    "excalidraw/rename-step",
]
# The library has three variants of each task.
TEST_SEEDS = 3
TRAINING_SEEDS = 14
MODEL_OPTIONS = ["temperature=0", "max_tokens=80", "max_turns=4", "tools=observe,act,finish"]
SHORT_TEMPLATE = Path(__file__).with_name("short_template.jinja").read_text()


def main(out):
    model = AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32)
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    # The model's own template drops tools and calls. This one describes the tools in full.
    tokenizer.chat_template = qwen2_5_chat_template
    add_response_schema(tokenizer)
    save(model, tokenizer, out / UNTUNED)
    bench_model(out, UNTUNED, "before")

    write_training_tasks(out / "tasks", words_of(tokenizer))
    oracle = ("--agent=oracle", "--tasks=tasks", f"--seeds={TRAINING_SEEDS}", "--out=oracle")
    practonaut(out, "bench", *oracle)
    practonaut(out, "report", "oracle", "--sft=runs.jsonl")
    tokenizer.chat_template = SHORT_TEMPLATE
    fine_tune(model, tokenizer, out)
    save(model, tokenizer, out / TUNED)

    bench_model(out, TUNED, "after")
    practonaut(out, "compare", "before", "after", "--html=comparison.html")


def practonaut(out, *arguments):
    print("\n$ practonaut", *arguments, flush=True)
    subprocess.run([sys.executable, "-m", "practonaut", *arguments], cwd=out, check=True)


def save(model, tokenizer, folder):
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)


def bench_model(out, name, folder):
    with served(out, name) as url:
        practonaut(
            out,
            *("bench", "--agent=model", f"--model={name}", f"--base-url={url}"),
            *(f"--model-option={option}" for option in MODEL_OPTIONS),
            *(f"--tasks={','.join(TASKS)}", f"--seeds={TEST_SEEDS}"),
            *("--jobs=1", "--timeout=1800", f"--out={folder}"),
        )


@contextmanager
def served(out, name):
    """Runs `transformers serve` for the model in the folder `name`, and gives its address."""
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    command = [Path(sys.executable).with_name("transformers"), "serve", name]
    command += ["--host=127.0.0.1", f"--port={port}", "--device=cpu", "--dtype=float32"]
    log = out / f"{name}.log"
    with log.open("w") as file:
        server = subprocess.Popen(command, cwd=out, stdout=file, stderr=file)
    try:
        while not is_listening(port):
            if server.poll() is not None:
                sys.exit(f"The model's server did not start. See {log}.")
            time.sleep(1)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        server.terminate()
        server.wait()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def words_of(tokenizer):
    """Words from the model's vocabulary that are nowhere in the library's five tasks."""
    tested = " ".join((LIBRARY / task / "world/world.json").read_text() for task in TASKS).lower()
    tokens = (tokenizer.decode([id]).strip() for id in range(len(tokenizer)))
    words = {token for token in tokens if re.fullmatch("[a-z]{4,8}", token)}
    return sorted(word for word in words if word not in tested)


def write_training_tasks(folder, words):
    """Copies each task, and gives it variants whose labels are one or two random words."""
    chance = random.Random(0)
    chance.shuffle(words)

    def new_label():
        return " ".join(words.pop() for _ in range(chance.choice([1, 1, 2]))).capitalize()

    for task in TASKS:
        file = copytree(LIBRARY / task, folder / Path(task).name) / "world/world.json"
        world = json.loads(file.read_text())
        # Replies name the task, and must read in training as they do in the bench.
        world["id"] = task
        for variants in world["labels"].values():
            variants["en"] = [new_label() for _ in range(TRAINING_SEEDS)]
        file.write_text(json.dumps(world))


def fine_tune(model, tokenizer, out):
    # The embeddings are a fifth of the weights, and need no change.
    model.get_input_embeddings().requires_grad_(False)
    config = SFTConfig(
        output_dir=out / "training",
        assistant_only_loss=True,
        max_length=None,
        num_train_epochs=1,
        per_device_train_batch_size=1,
        learning_rate=2e-4,
        warmup_steps=3,
        use_cpu=True,
        bf16=False,
        gradient_checkpointing=False,
        logging_steps=10,
        save_strategy="no",
        report_to="none",
    )
    runs = load_dataset("json", data_files=str(out / "runs.jsonl"), split="train")
    SFTTrainer(model, config, train_dataset=runs, processing_class=tokenizer).train()
    # Training turns off the cache that makes generation fast.
    model.config.use_cache = True


if __name__ == "__main__":
    if len(sys.argv) != 2 or Path(sys.argv[1]).exists():
        sys.exit("Name a new folder for the models and the benches.")
    main(Path(sys.argv[1]).resolve())
