"""Diagram editors: Excalidraw and bpmn-js."""
