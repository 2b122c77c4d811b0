package main

type caseCommands struct{}
