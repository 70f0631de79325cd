"""An agent loop for verl 0.9, on the `actions` interface. As a script, it writes the dataset.

    python practonaut_loop.py TASKS SEEDS train.parquet

verl's own tools are made and released for each call, and their replies are cut at 256 characters.
So this loop keeps one session for the whole rollout, and makes the calls itself.
"""

import asyncio
import sys

from datasets import Dataset
from verl.experimental.agent_loop.tool_agent_loop import ToolAgentLoop
from verl.tools.schemas import ToolResponse

from practonaut.gym.rollouts import Rollout, dataset_rows

# The prompt holds the tools' descriptions, and the response holds their replies.
PROMPT_TOKENS = 4096
RESPONSE_TOKENS = 8192


class PractonautLoop(ToolAgentLoop):
    """verl makes one of these for each rollout."""

    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        if self.prompt_length < PROMPT_TOKENS or self.response_length < RESPONSE_TOKENS:
            raise ValueError(
                "verl would cut off the tools or their replies. Set at least "
                f"data.max_prompt_length={PROMPT_TOKENS} data.max_response_length={RESPONSE_TOKENS}"
            )

    async def run(self, sampling_params, **row):
        instance = row["extra_info"]
        self.rollout = await asyncio.to_thread(
            Rollout, instance["task"], int(instance["seed"]), instance["lang"]
        )
        self.tool_schemas = self.rollout.tool_schemas
        # Every call of a turn is made, one after another. By default verl makes only the first.
        self.max_parallel_calls = None
        self.in_order = asyncio.Lock()
        try:
            output = await super().run(sampling_params, **row)
            output.reward_score = await asyncio.to_thread(self.rollout.reward)
            return output
        finally:
            await asyncio.to_thread(self.rollout.close)

    async def _call_tool(self, tool_call, tools_kwargs, agent_data):
        async with self.in_order:
            text, _ = await asyncio.to_thread(
                self.rollout.call, tool_call.name, tool_call.arguments
            )
        return ToolResponse(text=text), None, {}


def verl_rows(tasks, seeds):
    return [
        {
            "data_source": "practonaut",
            "agent_name": "practonaut",
            "prompt": row.pop("prompt"),
            "reward_model": {"style": "rule", "ground_truth": ""},
            "extra_info": row | {"index": index},
        }
        for index, row in enumerate(dataset_rows(tasks, seeds=seeds))
    ]


if __name__ == "__main__":
    tasks, seeds, file = sys.argv[1:]
    Dataset.from_list(verl_rows(tasks, int(seeds))).to_parquet(file)
