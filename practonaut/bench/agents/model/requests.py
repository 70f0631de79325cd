"""Asks a model for its next message, through outages and overflows, and within a run's time."""

import asyncio
import math
import random
import time

from pydantic_ai.direct import model_request
from pydantic_ai.exceptions import ModelAPIError
from pydantic_ai.messages import ModelResponse
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.tools import ToolDefinition

from practonaut.bench.agents import Interrupted, RunContext
from practonaut.bench.agents.model.conversation import Conversation
from practonaut.bench.agents.model.endpoint import request_settings
from practonaut.bench.agents.model.failures import Failure, failure_of
from practonaut.bench.secrecy import scrubbed
from practonaut.report.format import Status
from practonaut.report.model_options import ModelOptions
from practonaut.v1.host_pb2 import PIXELS

_LONGEST_ERROR = 400
_LONGEST_BACKOFF_SECONDS = 30
_LONGEST_RETRY_AFTER_SECONDS = 120
_STOP_POLL_SECONDS = 0.1


class Ended(Exception):
    """The run cannot go on."""

    def __init__(self, status: Status, cause: str) -> None:
        super().__init__(cause)
        self.status = status


class Requests:
    """The requests of one run."""

    def __init__(
        self, model: Model, options: ModelOptions, tools: list[ToolDefinition], context: RunContext
    ) -> None:
        # A line for each request that failed.
        self.failures: list[str] = []
        self._model = model
        self._settings = request_settings(options, context.repeat)
        self._parameters = ModelRequestParameters(function_tools=tools)
        self._retries = options.retries
        self._stop = context.stop
        self._needs_pictures = context.session.settings.interface == PIXELS
        budget = context.session.settings.budget
        self._seconds = budget.seconds if budget.HasField("seconds") else math.inf
        self._deadline = time.monotonic() + self._seconds
        self._last_outage = ""
        self._has_answered = False

    async def next_message(self, conversation: Conversation) -> ModelResponse:
        """Raises `Ended` if there is none to be had in time."""
        asked = time.monotonic()
        request = asyncio.create_task(self._with_retries(conversation))
        try:
            while time.monotonic() < self._deadline:
                if self._stop.is_set():
                    raise Interrupted
                done, _ = await asyncio.wait([request], timeout=_STOP_POLL_SECONDS)
                if done and time.monotonic() < self._deadline:
                    self._has_answered = True
                    return request.result()
        finally:
            request.cancel()
            await asyncio.gather(request, return_exceptions=True)
        raise self._out_of_time(waited=time.monotonic() - asked)

    def _out_of_time(self, waited: float) -> Ended:
        """It counts against the model only if its server did not take the time away."""
        if self._last_outage:
            return Ended("infra_error", f"Time ran out, after some was lost to {self._last_outage}")
        if not self._has_answered or waited > self._seconds / 2:
            return Ended(
                "infra_error",
                f"The model's server had not answered after {waited:.0f} s. If it is just slow, "
                "give a longer --timeout, fewer --jobs, or the model option max_tokens.",
            )
        return Ended("timeout", f"The agent was stopped after {self._seconds} s.")

    async def _with_retries(self, conversation: Conversation) -> ModelResponse:
        retries = 0
        while True:
            try:
                return await model_request(
                    self._model,
                    conversation.messages(),
                    model_settings=self._settings,
                    model_request_parameters=self._parameters,
                )
            # The providers' libraries raise errors of many kinds on an answer they cannot read.
            except Exception as error:
                said = _in_a_line(error)
                self.failures.append(said)
                failure = failure_of(error)
                if failure is Failure.TEMPORARY and retries < self._retries:
                    self._last_outage = said
                    await asyncio.sleep(_pause_after(error, retries))
                    retries += 1
                elif not self._adapt(conversation, failure):
                    raise _ended_by(failure, said) from error

    def _adapt(self, conversation: Conversation, failure: Failure) -> bool:
        """Changes the conversation so that the model may take it. False if nothing would help."""
        if failure is Failure.NO_VISION and not self._needs_pictures:
            return conversation.stop_showing_pictures()
        return failure is Failure.OVERFLOW and conversation.shorten()


def _ended_by(failure: Failure, said: str) -> Ended:
    if failure is Failure.OVERFLOW:
        return Ended("agent_failed", f"The conversation does not fit the model's context: {said}")
    if failure is Failure.BAD_OUTPUT:
        return Ended("agent_failed", f"The model could not go on: {said}")
    return Ended("infra_error", f"The model's server failed: {said}")


def _pause_after(error: Exception, retries: int) -> float:
    if isinstance(error, ModelAPIError) and error.retry_after is not None:
        return min(error.retry_after, _LONGEST_RETRY_AFTER_SECONDS)
    # Runs that failed together should not all try again together.
    return min(2.0**retries, _LONGEST_BACKOFF_SECONDS) * random.uniform(0.75, 1.25)


def _in_a_line(error: Exception) -> str:
    """A server may quote the key that it was sent."""
    text = scrubbed(f"{type(error).__name__}: {error}".encode(errors="replace")).decode()
    return " ".join(text.split())[:_LONGEST_ERROR]
