package main

type solverCommands struct{}
