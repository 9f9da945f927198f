"""The AMDGPU back end: instruction selection, and the stages from selected instructions to assembly."""
