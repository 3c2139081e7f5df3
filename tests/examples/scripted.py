from pydantic_ai import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel


def scripted(*steps):
    """Gives these replies in turn, then repeats the last: (tool, arguments), text, or an output's fields."""
    asked = []

    def reply(messages, info):
        step = steps[min(len(asked), len(steps) - 1)]
        asked.append(str(messages[-1].parts[-1].content))
        if isinstance(step, dict):
            step = (info.output_tools[0].name, step)
        return ModelResponse([TextPart(step) if isinstance(step, str) else ToolCallPart(*step)])

    model = FunctionModel(reply)
    model.asked = asked
    return model
