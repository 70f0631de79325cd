"""Runs the example's loop as verl would, with a script in place of a model. Prints the results."""

import asyncio
import json
import sys
from pathlib import Path

import hydra
import verl
from omegaconf import OmegaConf
from practonaut_loop import verl_rows
from transformers import AutoTokenizer
from verl.experimental.agent_loop.agent_loop import DictConfigWrap
from verl.utils.dataset import RLHFDataset
from verl.workers.rollout.replica import TokenOutput

loops, template, script, overrides = sys.argv[1:]
tokenizer = AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
tokenizer.chat_template = Path(template).read_text()
defaults = OmegaConf.load(Path(verl.__file__).parent / "trainer/config/_generated_ppo_trainer.yaml")


class ScriptedServer:
    def __init__(self, turns):
        self.turns = iter(turns)

    async def generate(self, **_):
        calls = (json.dumps({"name": name, "arguments": sent}) for name, sent in next(self.turns))
        text = "".join(f"<tool_call>\n{call}\n</tool_call>" for call in calls) or "Done."
        return TokenOutput(token_ids=tokenizer.encode(f"{text}<|im_end|>"))


async def rollout(turns, config):
    loop = hydra.utils.instantiate(
        config=OmegaConf.load(loops)[0],
        trainer_config=DictConfigWrap(config),
        server_manager=ScriptedServer(turns),
        tokenizer=tokenizer,
        processor=None,
        dataset_cls=RLHFDataset,
        data_config=DictConfigWrap(config.data),
    )
    [row] = verl_rows("excalidraw/connect", seeds=1)
    output = await loop.run({}, raw_prompt=row["prompt"], extra_info=row["extra_info"])
    prompt, response = tokenizer.batch_decode([output.prompt_ids, output.response_ids])
    return {"reward": output.reward_score, "prompt": prompt, "response": response}


async def main():
    config = OmegaConf.merge(defaults, OmegaConf.from_dotlist(overrides.split()))
    results = await asyncio.gather(*(rollout(turns, config) for turns in json.loads(script)))
    try:
        await rollout([[]], defaults)
    except hydra.errors.InstantiationException as error:
        results.append(str(error))
    print(json.dumps(results))


asyncio.run(main())
