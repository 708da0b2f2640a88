"""The pipeline that commands share: load, record facts, plan and apply."""
